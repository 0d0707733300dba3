#pragma once

#include <cstdint>

#include "arch/macro_assembler.hpp"

// The tests that spare a probe its call of the runtime. Each branches if the call may have an effect.
namespace vm::protocol {

// `marks` holds LibraryState::marks(), and is changed. The object is not null.
void branch_if_library_state(MacroAssembler& masm, Reg object, Reg marks, Label target);
// For the frame that is `distance` bytes past the frame register.
void branch_if_frame_is_watched(MacroAssembler& masm, int32_t distance, Reg scratch, Label target);
void branch_if_callbacks_are_wanted(MacroAssembler& masm, Label target);
void branch_on_wanting_misses(MacroAssembler& masm, bool are_wanted, Label target);

}  // namespace vm::protocol
