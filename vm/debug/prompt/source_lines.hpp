#pragma once

#include <string>

#include "debug/places/sources.hpp"

// Lines of source, as the terminal is given them.
namespace vm::debugger::prompt {

// Escaped, with spaces for its tabs, and cut if it is very long.
std::string shown_source(const std::string& line);
// `Tour.java:7  return n;` and a newline, or nothing if that line is not found.
std::string source_heading(Sources& sources, const SourceLine& line, bool is_from_jdk);

}  // namespace vm::debugger::prompt
