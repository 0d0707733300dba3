#pragma once

#include <string>

#include "bytecode/instruction.hpp"

// A number for each bytecode, and another for its wide form.
namespace vm {

inline constexpr size_t opcode_index_count = 2 * bytecode_count;

inline size_t opcode_index(Instruction instruction) {
  return static_cast<size_t>(instruction.code()) + (instruction.is_wide() ? bytecode_count : 0);
}

inline std::string opcode_name(size_t index) {
  return (index >= bytecode_count ? "wide " : "") + std::string(bytecode_table[index % bytecode_count].name);
}

}  // namespace vm
