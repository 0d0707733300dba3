#pragma once

#include "classfile/verify/method_state.hpp"

namespace vm::verify {

// Checks that the frame suits an instruction whose operands have been checked, and makes it the frame afterwards.
// Where control goes next is the caller's business.
void apply_effects(MethodState& state, const Instruction& instruction);

bool is_constructor_call(const ConstantPool& pool, const Instruction& instruction);

}  // namespace vm::verify
