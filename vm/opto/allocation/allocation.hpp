#pragma once

#include <string>

#include "opto/machine_code.hpp"

namespace vm::opto {

// Gives every value of a scheduled graph its locations, and fills the code's blocks and sites. Throws Refusal.
void allocate_registers(const ControlFlow& flow, MachineCode& code);
// The first thing that is wrong with the allocation, or nothing. The blocks have not been laid out yet.
std::string find_allocation_fault(const ControlFlow& flow, const MachineCode& code);
// Orders the blocks so that the common paths fall through, and leaves out those that only jump.
void lay_out_blocks(const ControlFlow& flow, MachineCode& code);

}  // namespace vm::opto
