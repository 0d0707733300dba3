#pragma once

#include <cstdio>

#include "launch/flags/hotspot_flag_table.hpp"

namespace vm {

// Prints the warnings about ignored options, and what -XX:+PrintFlagsFinal and its like ask for. The interpreter
// must exist. Throws std::runtime_error with a message for the user.
void report_flags(const RunningVm& vm);

// Where HotSpot's own messages go: standard output, but for -XX:+DisplayVMOutputToStderr.
FILE* vm_output();

}  // namespace vm
