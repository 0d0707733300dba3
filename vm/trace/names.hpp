#pragma once

#include <string>
#include <string_view>

#include "classfile/instruction_text.hpp"
#include "object/method_globs.hpp"

// What the analyses call things. Names are modified UTF-8, to be passed through escaped() or json_string().
namespace vm {

std::string internal_name(const Method& method);  // "a/b/Tour.factorial(I)I"
std::string source_name(const Klass& klass);      // "a.b.Tour", "int[]"
std::string file_name(const Method& method);      // "Tour.java", or empty.
// Escaped already: "Tour.java:12", as much of it as is known.
std::string source_position(const Method& method, uint32_t bci);

// Escaped already: "a.b.Tour.factorial(Tour.java:12)", as in a stack trace.
std::string frame_text(const Method& method, uint32_t bci);
// It is "main" while the first thread has no Thread object yet.
std::string current_thread_name();

// With its quotes, in ASCII.
std::string json_string(std::string_view modified_utf8);

}  // namespace vm
