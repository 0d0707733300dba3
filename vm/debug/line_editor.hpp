#pragma once

#include <cstdio>

// The functions of libline_editor.so.
extern "C" {

// Null at the end of the input. The caller frees the line.
[[gnu::visibility("default")]] char* codelet_edit_line(FILE* terminal_in, FILE* terminal_out, const char* prompt);
[[gnu::visibility("default")]] void codelet_remember_line(const char* line);
}
