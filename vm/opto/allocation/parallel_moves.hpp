#pragma once

#include <vector>

#include "opto/machine_code.hpp"

namespace vm::opto {

// Appends the moves in an order that reads every source before it is overwritten, and empties their list.
// No two have the same destination.
void append_parallel_moves(std::vector<MachineInstruction>& moves, std::vector<MachineInstruction>& instructions);

}  // namespace vm::opto
