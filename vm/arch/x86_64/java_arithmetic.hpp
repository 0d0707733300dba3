#pragma once

#include <asmjit/x86.h>

#include "arch/macro_assembler.hpp"

// The sequences that give Java's results on x86, for the interpreter and the compiler alike.
namespace vm {

asmjit::x86::CondCode code_of(Condition condition);
// The low bytes of the register that hold a value of the type.
asmjit::x86::Gp part_of(const asmjit::x86::Gp& reg, BasicType type);
// To 32 bits, from a narrower type.
asmjit::InstId extending_move(BasicType type);
asmjit::InstId floating_move(BasicType type);
asmjit::InstId conversion_to_floating(BasicType to, BasicType from);

// ax by cx, which is not zero. Leaves the quotient in ax and the remainder in dx.
void divide_by_cx(asmjit::x86::Assembler& as, BasicType type, bool may_be_minus_one);
void truncate_floating(asmjit::x86::Assembler& as, const asmjit::x86::Gp& to, BasicType from_type,
                       const asmjit::x86::Xmm& from, const asmjit::x86::Xmm& scratch);
// Sets cl and `less` so that their difference is -1, 0 or 1, or `unordered` if either operand is NaN.
void compare_floating_to_sign(asmjit::x86::Assembler& as, BasicType type, const asmjit::x86::Xmm& left,
                              const asmjit::x86::Xmm& right, int unordered, const asmjit::x86::Gp& less);
void branch_on_floating(asmjit::x86::Assembler& as, Condition condition, bool if_unordered, BasicType type,
                        const asmjit::x86::Xmm& left, const asmjit::x86::Xmm& right, const asmjit::Label& target);

}  // namespace vm
