#pragma once

#include "classfile/verify/method_state.hpp"

namespace vm::verify {

// The rules of JVMS 4.9.1, which hold for code whether it can be reached or not.

// Fills in `starts`. From then on an Instruction may be made at each of them.
void find_instructions(MethodState& state);
void check_operands(const MethodState& state, const Instruction& instruction);
void check_local_variable_ranges(const MethodState& state);

}  // namespace vm::verify
