#pragma once

#include "debug/protocol/questions.hpp"
#include "debug/values/stopped_run.hpp"

namespace vm::debugger {

// Throws BadCommand if there is no such thread.
Backtrace view_backtrace(const StoppedRun& run, const AskBacktrace& question);

}  // namespace vm::debugger
