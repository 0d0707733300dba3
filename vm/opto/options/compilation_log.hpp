#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string_view>

#include "opto/code/compiled_method.hpp"

namespace vm::opto {

class CompilationLog {
 public:
  // One line of --print-compilation. An id of 0 is printed as a dash.
  void event(uint32_t id, std::string_view name, std::string_view text);
  // One line of -XX:+PrintCompilation, in the columns that readers of HotSpot's log expect.
  void columns(const CompiledMethod& code, std::string_view remark);

 private:
  int64_t milliseconds_since_first_line();

  std::once_flag has_started_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace vm::opto
