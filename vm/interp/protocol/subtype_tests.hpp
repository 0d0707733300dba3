#pragma once

#include <functional>

#include "arch/macro_assembler.hpp"

// The fast path of Klass::is_subtype_of: one word of the class answers most tests. KlassHeader explains the words.
namespace vm::protocol {

// The test changes no register, except in `search`.
struct SubtypeTest {
  Reg klass;
  Source wanted;            // A register or a constant.
  Source supertype_offset;  // That of `wanted`: a register or a constant.
  // Emits the call that asks the runtime, and a jump to one label or the other.
  std::function<void(Label fits, Label misfits)> search;
};

// For a test that seldom fails. Goes on if `klass` is a subtype of `wanted`.
void check_subtype(MacroAssembler& masm, const SubtypeTest& test, Label failed);
// For a test that may go either way. Goes to `target` if the answer is `if_fits`.
void branch_on_subtype(MacroAssembler& masm, const SubtypeTest& test, bool if_fits, Label target);

}  // namespace vm::protocol
