#pragma once

#include "arch/macro_assembler.hpp"

namespace vm::protocol {

// Stores a reference in the heap, and marks the field's card so that a young collection finds it. Changes `scratch`,
// which the address may use.
void store_reference(MacroAssembler& masm, Address field, Reg value, Reg scratch);
// The mark alone.
void mark_card(MacroAssembler& masm, Address field, Reg scratch);

}  // namespace vm::protocol
