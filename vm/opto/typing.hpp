#pragma once

#include "opto/node.hpp"

namespace vm::opto {

// What a pure node's operands say of its value, within the type that it has already. An absent operand's is ignored.
Type infer_type(const Node& node, const Type& left, const Type& right);

}  // namespace vm::opto
