#pragma once

#include "classfile/verify/method_state.hpp"

namespace vm::verify {

// Checks that the frame suits an instruction whose operands have been checked, and makes it the frame afterwards.
// Where control goes next is the caller's business.
void apply_effects(MethodState& state, const Instruction& instruction);

inline bool is_constructor_call(const ConstantPool& pool, const Instruction& instruction) {
  return instruction.code() == Bytecode::invokespecial &&
         pool.string(pool.name_and_type_index(instruction.pool_index()))[0] == '<';
}

}  // namespace vm::verify
