#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/part.hpp"
#include "base/settings/options.hpp"

namespace vm {

class Klass;

// What the VM's own code asks of a run that is recorded or replayed. vm/replay/ implements it, and hears the rest as
// events. The functions are for the thread that has the turn.
class Recording : public Part<Recording> {
 public:
  // For a value that the program will see, and that another run might not compute again. A recording logs it, and a
  // replay returns what was logged. A replay does not call `read`.
  virtual int64_t number(int64_t own) = 0;
  virtual std::string text(const std::function<std::string()>& read) = 0;

  // Native code's misuse of JNI makes the VM throw. If that code is logged, this leaves the exception pending.
  virtual bool throws_for_native(Klass* /*klass*/, std::string_view /*message*/) { return false; }
  // Something has happened that no recording can hold.
  virtual void give_up(std::string_view cause) = 0;

 protected:
  ~Recording() = default;
};

template <typename Number>
Number recorded(Number own) {
  return Recording::exists() ? static_cast<Number>(Recording::get().number(static_cast<int64_t>(own))) : own;
}

// For one whose making has an effect, which a replay leaves out.
template <typename Make>
auto recorded_result(Make make) {
  using Result = decltype(make());
  return std::bit_cast<Result>(recorded(std::bit_cast<int64_t>(options().recording.is_replayed ? Result() : make())));
}

inline std::string recorded_text(const std::function<std::string()>& read) {
  return Recording::exists() ? Recording::get().text(read) : read();
}

}  // namespace vm
