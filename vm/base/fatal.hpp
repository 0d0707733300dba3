#pragma once

#include <string_view>

namespace vm {

// Ends the process for a fault in the VM itself. Bad input never comes here.
[[noreturn]] void fatal(std::string_view message);

// Flushes C's streams, and ends the process without running exit handlers, which other threads could race with.
[[noreturn]] void leave_process(int status);

inline void guarantee(bool condition, const char* message) {
  if (!condition) [[unlikely]] {
    fatal(message);
  }
}

}  // namespace vm
