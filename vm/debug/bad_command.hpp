#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace vm::debugger {

// A command that cannot be obeyed. The text is for the user, and escaped already.
class BadCommand : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

inline constexpr const char* run_has_ended = "the run has ended. `back` and `goto` return to it, and `quit` leaves.";

// Small enough that two can be added.
inline std::optional<uint64_t> whole_number(std::string_view text) {
  int64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size() || number < 0) return {};
  return number;
}

}  // namespace vm::debugger
