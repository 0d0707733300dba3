#pragma once

#include <cstddef>
#include <cstdint>

#include "bytecode/bytes.hpp"
#include "bytecode/instruction.hpp"

namespace vm {

// A row of the exception table. It guards the code from `start` to just before `end`.
struct ExceptionHandler {
  bool covers(uint32_t bci) const { return start <= bci && bci < end; }

  uint16_t start;
  uint16_t end;
  uint16_t handler;
  uint16_t catch_type;  // 0 catches everything.
};

// A method's instructions and exception table, read in place. As in a class file, the table and its count follow the
// instructions.
struct MethodBody {
  Instruction at(uint32_t bci) const { return {bytes, bci}; }
  InstructionRange instructions() const { return instructions(0, static_cast<uint32_t>(bytes.size())); }
  InstructionRange instructions(uint32_t start, uint32_t end) const { return {bytes, start, end}; }

  ExceptionHandler handler(size_t index) const {
    const uint8_t* row = bytes.data() + bytes.size() + 2 + 8 * index;
    return {load_u2(row), load_u2(row + 2), load_u2(row + 4), load_u2(row + 6)};
  }

  // Calls `visit` with each row that covers `bci`, in order. For many look-ups in one method, HandlerIndex is faster.
  template <typename Visit>
  void for_each_handler_at(uint32_t bci, Visit visit) const {
    for (size_t i = 0; i < handler_count; i++) {
      if (const ExceptionHandler row = handler(i); row.covers(bci)) visit(row);
    }
  }

  Bytes bytes;  // Empty for an abstract or native method.
  uint16_t max_stack = 0;
  uint16_t max_locals = 0;
  uint16_t handler_count = 0;
};

}  // namespace vm
