#pragma once

#include "loader/defining.hpp"

namespace vm {

// Makes the folder of --dump-classes, if there is one. Throws std::runtime_error with a message for the user.
void prepare_class_dump();
// Saves the class there if it was made at run time. It has not been parsed, and may be anything.
void dump_class(LoaderData& loader, const ClassSource& source);

// Completes the trace and ends the process with status 1. Supplied by the trace layer.
[[noreturn]] void end_for_failed_output();

}  // namespace vm
