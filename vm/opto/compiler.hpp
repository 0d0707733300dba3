#pragma once

#include <chrono>

namespace vm {

// After initialize_interpreter(), and before any class is loaded.
void initialize_compiler();
// Nothing is compiled until the class library has booted.
void allow_compilation();
// Whether there is a back end for this machine, and whether the options leave it on too.
bool has_compiler();
bool is_compiler_on();
// For the management bean. It stays zero in a deterministic run.
std::chrono::nanoseconds time_spent_compiling();

}  // namespace vm
