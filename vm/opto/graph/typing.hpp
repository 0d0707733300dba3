#pragma once

#include "opto/graph/node.hpp"

namespace vm::opto {

// The type of a pure node, given those of its left and right operands. It is never wider than the node's present type.
Type infer_type(const Node& node, const Type& left, const Type& right);

}  // namespace vm::opto
