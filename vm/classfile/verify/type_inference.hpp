#pragma once

#include "classfile/verify/method_state.hpp"

namespace vm::verify {

// Verification by type inference (JVMS 4.10.2): follows the flow of control until no frame changes.
// Code that cannot be reached is held to the static constraints only. Throws Rejection.
void infer_types(MethodState& state);

}  // namespace vm::verify
