// A copy of at most 64 bytes is a few moves of one width, from both ends, which may overlap. All the loads come before
// the stores, so the two ranges may overlap too. Each width keeps an aligned element whole.
#include "arch/x86_64/back_end/short_copies.hpp"

#include <bit>

#include "arch/x86_64/back_end/emitter.hpp"
#include "interp/protocol/card_marks.hpp"

namespace vm::opto {

using namespace asmjit::x86::regs;  // NOLINT(google-build-using-namespace)

// rdx is the size. The registers that it borrows wait below the stack pointer.
void generate_short_copy(x86::Assembler& as) {
  const auto shelf = [](int place) { return x86::qword_ptr(rsp, -8 * (place + 1)); };
  const auto leave = [&] {
    as.mov(rdx, shelf(0));
    as.ret();
  };
  const auto copy_words = [&](const x86::Gp& first, const x86::Gp& last) {
    const auto size = static_cast<int32_t>(first.size());
    as.mov(shelf(1), rsi);
    as.mov(first, x86::ptr(rax));
    as.mov(last, x86::ptr(rax, rdx, 0, -size));
    as.mov(x86::ptr(rcx), first);
    as.mov(x86::ptr(rcx, rdx, 0, -size), last);
    as.mov(rsi, shelf(1));
    leave();
  };
  const auto copy_vectors = [&](int count) {
    const auto place = [&](const x86::Gp& base, int i) {
      return i < count / 2 ? x86::ptr(base, 16 * i) : x86::ptr(base, rdx, 0, 16 * (i - count));
    };
    for (int i = 1; i < count; i++) as.movsd(shelf(i), x86::xmm(15 - i));
    for (int i = 0; i < count; i++) as.movups(x86::xmm(15 - i), place(rax, i));
    for (int i = 0; i < count; i++) as.movups(place(rcx, i), x86::xmm(15 - i));
    for (int i = 1; i < count; i++) as.movsd(x86::xmm(15 - i), shelf(i));
    leave();
  };
  // Emits `smaller` for a size below the limit, and goes on for any other.
  const auto if_below = [&](int limit, const auto& smaller) {
    const asmjit::Label larger = as.newLabel();
    as.cmp(edx, limit);
    as.jae(larger);
    smaller();
    as.bind(larger);
  };
  as.mov(shelf(0), rdx);
  as.mov(edx, java_slot(0, 4));
  if_below(8, [&] {
    if_below(4, [&] {
      if_below(2, [&] {
        if_below(1, leave);
        copy_words(sil, al);
      });
      copy_words(si, ax);
    });
    copy_words(esi, eax);
  });
  if_below(17, [&] { copy_words(rsi, rax); });
  if_below(33, [&] { copy_vectors(2); });
  copy_vectors(4);
}

void Emitter::emit_copy(const MachineInstruction& instruction) {
  const auto& [source, source_index, target, target_index, length] = instruction.operands;
  const BasicType element = instruction.node->as<CopyNode>().element;
  const auto shift = static_cast<uint32_t>(std::countr_zero(size_of(element)));
  const auto load_address = [&](const x86::Gp& address, Location array, Location index) {
    const bool is_constant = index.kind == Location::constant;
    as_.lea(address,
            object_word(gp(array), Object::elements_offset + (is_constant ? constant_at(index).low << shift : 0)));
    if (!is_constant) as_.lea(address, x86::ptr(address, gp(index), shift));
  };
  if (length.kind == Location::constant) {
    as_.mov(java_slot(0, 4), constant_at(length).low << shift);
  } else {
    as_.imul(eax, gp(length, BasicType::int_), size_of(element));
    as_.mov(java_slot(0, 4), eax);
  }
  load_address(rax, source, source_index);
  load_address(rcx, target, target_index);
  as_.call(helpers_[Helper::copy_bytes]);
  if (element != BasicType::reference) return;
  // The bytes lie on two cards at most.
  as_.mov(eax, java_slot(0, 4));
  protocol::mark_card(masm_, {rcx_reg, -1, rax_reg}, rax_reg);
  protocol::mark_card(masm_, {rcx_reg}, rcx_reg);
}

}  // namespace vm::opto
