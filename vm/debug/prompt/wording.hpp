#pragma once

#include <cstdint>
#include <string>

#include "debug/engine/stop.hpp"

// The phrases that several commands share.
namespace vm::debugger::prompt {

std::string counted(uint64_t count, const char* noun);  // "1 step", "2 steps"
// `step 7, thread "main", in a.b.Tour.run(Tour.java:7)`. Outside the scope it begins with the tick.
std::string whereabouts_text(const Whereabouts& where);
// With its newline. A native method has no instruction, and says so.
std::string instruction_line(uint32_t bci, const std::string& instruction, bool is_current);

}  // namespace vm::debugger::prompt
