#pragma once

#include <string>
#include <vector>

#include "runtime/frames.hpp"

// What the debugger shows of a stopped thread, as escaped lines. Each can throw BadCommand.
namespace vm::debugger {

// The newest first, without the hidden ones that are out of scope.
std::vector<Frame> visible_frames();

std::string show_backtrace(const std::vector<Frame>& frames, size_t selected);
// The instructions within `reach` of the frame's.
std::string show_instructions(const Frame& frame, size_t reach);
std::string show_stack(const Frame& frame);
std::string show_locals(const Frame& frame);
// A local's name or slot, `stack[N]` or `#ID`, then any of `.field` and `[index]`. An object shows its fields.
std::string show_expression(const Frame& frame, const std::string& expression);

}  // namespace vm::debugger
