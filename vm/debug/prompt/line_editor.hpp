#pragma once

#include <cstdio>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace vm::debugger {

// Given the line up to the cursor, the words that may replace its last one. Words end at white space.
using Completer = std::function<std::vector<std::string>(const std::string& line)>;

}  // namespace vm::debugger

// The function of libline_editor.so.
extern "C" {

// Null at the end of the input. The caller frees the line.
[[gnu::visibility("default")]] char* codelet_edit_line(FILE* terminal_in, FILE* terminal_out, const char* prompt,
                                                       std::span<const std::string> history,
                                                       const vm::debugger::Completer& completer);
}
