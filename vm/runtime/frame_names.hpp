#pragma once

#include <string>

#include "object/method.hpp"

// Names for stacks that the VM prints itself, in modified UTF-8.
namespace vm {

std::string file_name(const Method& method);  // "Tour.java", or empty.
// Escaped already: "Tour.java:12", as much of it as is known.
std::string source_position(const Method& method, uint32_t bci);

// Escaped already: "a.b.Tour.factorial(Tour.java:12)", as in a stack trace.
std::string frame_text(const Method& method, uint32_t bci);
// It is "main" while the first thread has no Thread object yet.
std::string current_thread_name();

}  // namespace vm
