#pragma once

#include "opto/control_flow.hpp"

namespace vm::opto {

// Gives every floating node a block, as late as it can but out of loops, and puts each block's nodes in order.
// Phis follow the head. Casts, constants and states need no instruction, and are left out.
void schedule(const Graph& graph, ControlFlow& flow);

}  // namespace vm::opto
