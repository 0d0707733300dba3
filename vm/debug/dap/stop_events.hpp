#pragma once

#include <string>

#include "debug/dap/breakpoint_table.hpp"
#include "debug/engine/stop.hpp"

// A stop, as the protocol tells it.
namespace vm::debugger::dap {

// The body of `stopped`, but for the threads. `reason` is for a move that arrived where it was meant to.
Json stopped_event(const Stop& stop, const BreakpointTable& breakpoints, const char* reason);
// What the editor has no other place for, such as the old and the new value. It may be empty.
std::string remark_on(const Stop& stop, const Breakpoints& breakpoints);
// Answers `exceptionInfo`. Throws BadCommand.
Json exception_info(const Stop& stop, uint32_t thread);

}  // namespace vm::debugger::dap
