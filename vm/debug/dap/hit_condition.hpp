#pragma once

#include <cstdint>
#include <string>

namespace vm::debugger::dap {

// A breakpoint's hit condition, as the numbers of hits that it lets pass.
struct HitCondition {
  // Takes nothing, N, >=N, >N, ==N and %N. Throws BadCommand.
  static HitCondition parse(std::string text);

  uint64_t before_first_stop = 0;
  uint64_t between_stops = 0;
};

}  // namespace vm::debugger::dap
