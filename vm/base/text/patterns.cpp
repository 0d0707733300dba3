#include "base/text/patterns.hpp"

namespace vm {

const char* fault_in_pattern(std::string_view pattern) {
  if (pattern.empty()) return "the pattern is empty";
  if (pattern.find_first_of("(;") != std::string_view::npos) return "a pattern has no parameters or descriptor";
  if (const size_t open = pattern.rfind('[');
      open != std::string_view::npos && pattern.find(']', open + 2) == std::string_view::npos) {
    return "the pattern has a [ that is never closed";
  }
  const size_t backslashes = pattern.size() - (pattern.find_last_not_of('\\') + 1);
  return backslashes % 2 != 0 ? "the pattern ends in a backslash" : nullptr;
}

}  // namespace vm
