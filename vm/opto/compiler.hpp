#pragma once

#include <chrono>
#include <cstdint>

namespace vm {

// After initialize_interpreter(), and before any class is loaded.
void initialize_compiler();
// Nothing is compiled until the class library has booted.
void allow_compilation();
// Whether there is a back end for this machine, and whether the options leave it on too.
bool has_compiler();
bool is_compiler_on();
// At exit, on standard error: the patterns of --print-assembly and --dump-graph that nothing came of.
void report_methods_not_shown();
// For a signal handler: where to go on if that instruction is compiled code's access outside the heap, or null.
const uint8_t* trap_for_fault(const uint8_t* instruction);
// For the management bean. It stays zero in a deterministic run.
std::chrono::nanoseconds time_spent_compiling();

}  // namespace vm
