#include "arch/x86_64/java_arithmetic.hpp"

#include <array>

namespace vm {

namespace x86 = asmjit::x86;

namespace {

// NaN sets the zero, parity and carry flags: it counts as below, and as equal.
void set_floating_flags(x86::Assembler& as, BasicType type, const x86::Xmm& left, const x86::Xmm& right) {
  as.emit(type == BasicType::double_ ? x86::Inst::kIdUcomisd : x86::Inst::kIdUcomiss, left, right);
}

}  // namespace

x86::CondCode code_of(Condition condition) {
  using enum x86::CondCode;
  static constexpr std::array codes = {kE, kNE, kL, kGE, kG, kLE, kB, kAE};
  return codes[static_cast<size_t>(condition)];
}

x86::Gp part_of(const x86::Gp& reg, BasicType type) {
  if (size_of(type) <= 2) return size_of(type) == 1 ? x86::Gp(reg.r8()) : x86::Gp(reg.r16());
  return size_of(type) == 4 ? x86::Gp(reg.r32()) : x86::Gp(reg.r64());
}

asmjit::InstId extending_move(BasicType type) {
  if (type == BasicType::byte || type == BasicType::short_) return x86::Inst::kIdMovsx;
  return size_of(type) < 4 ? x86::Inst::kIdMovzx : x86::Inst::kIdMov;
}

asmjit::InstId floating_move(BasicType type) {
  return type == BasicType::double_ ? x86::Inst::kIdMovsd : x86::Inst::kIdMovss;
}

asmjit::InstId conversion_to_floating(BasicType to, BasicType from) {
  if (is_floating(from)) return to == BasicType::double_ ? x86::Inst::kIdCvtss2sd : x86::Inst::kIdCvtsd2ss;
  return to == BasicType::double_ ? x86::Inst::kIdCvtsi2sd : x86::Inst::kIdCvtsi2ss;
}

// idiv traps on the most negative number over -1, where Java wraps.
void divide_by_cx(x86::Assembler& as, BasicType type, bool may_be_minus_one) {
  const x86::Gp ax = part_of(x86::rax, type);
  const x86::Gp cx = part_of(x86::rcx, type);
  const x86::Gp dx = part_of(x86::rdx, type);
  if (may_be_minus_one) {
    const asmjit::Label ordinary = as.newLabel();
    as.cmp(cx, -1);
    as.short_().jne(ordinary);
    as.neg(ax);
    as.neg(cx);
    as.bind(ordinary);
  }
  as.emit(type == BasicType::long_ ? x86::Inst::kIdCqo : x86::Inst::kIdCdq, dx, ax);
  as.idiv(dx, ax, cx);
}

// The processor answers NaN and overflow with the most negative number. Java wants 0, or the nearer limit.
void truncate_floating(x86::Assembler& as, const x86::Gp& to, BasicType from_type, const x86::Xmm& from,
                       const x86::Xmm& scratch) {
  const asmjit::Label done = as.newLabel();
  const asmjit::Label ordered = as.newLabel();
  as.emit(from_type == BasicType::double_ ? x86::Inst::kIdCvttsd2si : x86::Inst::kIdCvttss2si, to, from);
  as.cmp(to, 1);
  as.short_().jno(done);
  as.xorps(scratch, scratch);
  set_floating_flags(as, from_type, from, scratch);
  as.short_().jnp(ordered);
  as.xor_(to, to);
  as.short_().jmp(done);
  as.bind(ordered);
  as.short_().jb(done);
  as.not_(to);
  as.bind(done);
}

// The operands are ordered so that "below" is the answer for NaN.
void compare_floating_to_sign(x86::Assembler& as, BasicType type, const x86::Xmm& left, const x86::Xmm& right,
                              int unordered, const x86::Gp& less) {
  const bool swapped = unordered > 0;
  set_floating_flags(as, type, swapped ? right : left, swapped ? left : right);
  as.seta(swapped ? less : x86::cl);
  as.setb(swapped ? x86::cl : less);
}

void branch_on_floating(x86::Assembler& as, Condition condition, bool if_unordered, BasicType type,
                        const x86::Xmm& left, const x86::Xmm& right, const asmjit::Label& target) {
  using enum x86::CondCode;
  if (condition == Condition::equal || condition == Condition::not_equal) {
    const asmjit::Label skip = as.newLabel();
    set_floating_flags(as, type, left, right);
    as.jp(if_unordered ? target : skip);
    as.j(code_of(condition), target);
    as.bind(skip);
    return;
  }
  const bool is_less = condition == Condition::less || condition == Condition::less_equal;
  const bool is_strict = condition == Condition::less || condition == Condition::greater;
  const bool swapped = is_less != if_unordered;
  set_floating_flags(as, type, swapped ? right : left, swapped ? left : right);
  as.j(if_unordered ? (is_strict ? kB : kBE) : (is_strict ? kA : kAE), target);
}

}  // namespace vm
