#pragma once

#include "codegen/code_buffer.hpp"

// What the tests of CodeBuffer need of the machine. Each architecture has a file of its name.
namespace vm::test {

extern const size_t trap_size;
extern const size_t tour_relocations_in_stubs;

void emit_traps(CodeBuffer& buffer, size_t count);
// Code that returns 1234 only if every kind of reference between its sections, and out of them, is right. Its entry
// follows one trap, and `padding` more lie in the instructions and at the start of the stubs.
void emit_tour(CodeBuffer& buffer, size_t padding);
// Returns the value, which it loads from the constants.
void emit_answer(CodeBuffer& buffer, uint64_t value);
// Its entry is a word that jumps to itself, before code that returns 42. Gives a word that does nothing.
uint32_t emit_endless_loop(CodeBuffer& buffer);

inline int thousand() { return 1000; }
inline int run(const uint8_t* code) { return reinterpret_cast<int (*)()>(const_cast<uint8_t*>(code))(); }

}  // namespace vm::test
