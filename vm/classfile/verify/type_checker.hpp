#pragma once

#include "classfile/verify/method_state.hpp"

namespace vm::verify {

// Verification by type checking (JVMS 4.10.1): one pass, holding the code against its stack map. Throws Rejection.
void check_types(MethodState& state);

}  // namespace vm::verify
