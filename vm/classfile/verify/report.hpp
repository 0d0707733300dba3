#pragma once

#include <string>
#include <string_view>

#include "classfile/verify/method_state.hpp"

namespace vm::verify {

// The message of the error: the method and the problem on the first line, then the code around it and the types.
std::string report(const MethodState& state, const Rejection& rejection);

// Three lines: the title, the locals and the stack.
std::string frame_text(std::string_view title, const FrameTypes& frame);

}  // namespace vm::verify
