#pragma once

#include <string_view>

namespace vm {

// Ends the process for a fault in the VM itself. Bad input never comes here.
[[noreturn]] void fatal(std::string_view message);

inline void guarantee(bool condition, const char* message) {
  if (!condition) [[unlikely]] {
    fatal(message);
  }
}

}  // namespace vm
