#pragma once

#include "debug/prompt/dialogue.hpp"

namespace vm::debugger::prompt {

struct MoveFacts {
  // As they were before the move, which may have deleted some.
  Breakpoints breakpoints = {};
  bool is_backward = false;
  bool is_by_line = false;
};

// Says where the run has stopped and why, and selects the frame there. It quits if the run's end leaves nothing to
// debug.
void report_stop(Dialogue& dialogue, const MoveFacts& move);

}  // namespace vm::debugger::prompt
