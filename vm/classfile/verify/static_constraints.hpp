#pragma once

#include "classfile/verify/method_state.hpp"

namespace vm::verify {

// The rules of JVMS 4.9.1, which hold for code whether it can be reached or not.

// Fills in `starts`. From then on an Instruction may be made at each of them.
void find_instructions(MethodState& state);
void check_operands(const MethodState& state, const Instruction& instruction);
// False where check_operands() is sure to pass: any value of the operand is legal, or the same use has been checked.
inline bool has_operands_to_check(const MethodState& state, const Instruction& instruction) {
  const OperandFormat format = instruction.info().format;
  if (format != OperandFormat::pool && format != OperandFormat::pool_byte)
    return format != OperandFormat::none && format != OperandFormat::byte && format != OperandFormat::short_;
  const std::vector<Bytecode>& uses = state.types.checked_uses;
  return instruction.pool_index() >= uses.size() || uses[instruction.pool_index()] != instruction.code();
}
void check_local_variable_ranges(const MethodState& state);

}  // namespace vm::verify
