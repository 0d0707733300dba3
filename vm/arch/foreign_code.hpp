#pragma once

#include "arch/foreign_stubs.hpp"
#include "codegen/code_buffer.hpp"

// The part of foreign_stubs.hpp that each architecture supplies.
namespace vm {

inline constexpr int32_t foreign_word = sizeof(uint64_t);

// The library's numbers for ForeignStorage::type. It numbers registers as the instructions do.
struct StorageTypes {
  int8_t integer, vector, stack, placeholder;
};
extern const StorageTypes storage_types;

// A move or a cell takes at most this many bytes of code, and so does the rest of a stub.
inline constexpr size_t foreign_piece_size = 20;
inline constexpr size_t foreign_rest_size = 256;

void emit_downcall(CodeBuffer& buffer, std::span<const ForeignMove> moves);
std::vector<void*> emit_upcalls(CodeBuffer& buffer, std::span<void* const> cells, UpcallHandler handler);

// For their use: the bytes of arguments on the stack.
int32_t stack_size_of(std::span<const ForeignMove> moves);

}  // namespace vm
