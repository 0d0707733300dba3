#pragma once

#include "arch/macro_assembler.hpp"

namespace vm::protocol {

// Adds a TrailEntry for the frame that is `distance` bytes past the frame register. `run` is a constant, or a word in
// memory. Changes both registers.
void add_to_trail(MacroAssembler& masm, Source run, int32_t distance, Reg top, Reg scratch);

}  // namespace vm::protocol
