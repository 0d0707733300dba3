#pragma once

#include <cstddef>
#include <cstdint>

// The function of libdisassembler.so.
extern "C" {

// Writes the text of the instruction at `code`, and returns its size in bytes, or 0 if there is none.
[[gnu::visibility("default")]] size_t codelet_disassemble(const uint8_t* code, size_t size, char* text,
                                                          size_t capacity);
}
