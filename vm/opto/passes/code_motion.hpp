#pragma once

#include "opto/graph/control_flow.hpp"

namespace vm::opto {

// Global code motion: gives every floating node a block, and orders the nodes of each block. Phis follow the block's
// head. Casts, anchors, constants and states need no instruction, and are not listed.
void schedule(const Graph& graph, ControlFlow& flow);

}  // namespace vm::opto
