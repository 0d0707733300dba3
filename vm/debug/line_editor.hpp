#pragma once

#include <cstdio>
#include <span>
#include <string>

// The function of libline_editor.so.
extern "C" {

// Null at the end of the input. The caller frees the line.
[[gnu::visibility("default")]] char* codelet_edit_line(FILE* terminal_in, FILE* terminal_out, const char* prompt,
                                                       std::span<const std::string> history);
}
