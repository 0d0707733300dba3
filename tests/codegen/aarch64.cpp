#include <asmjit/arm/a64assembler.h>

#include "tour.hpp"

namespace vm::test {

namespace a64 = asmjit::a64;

const size_t trap_size = 4;
const size_t tour_relocations_in_stubs = 1;

void emit_traps(CodeBuffer& buffer, size_t count) { a64::Assembler(&buffer.holder()).embedUInt32(0, count); }

void emit_tour(CodeBuffer& buffer, size_t padding) {
  a64::Assembler a(&buffer.holder());
  const auto number = a.newLabel();
  const auto address = a.newLabel();
  const auto away = a.newLabel();
  const auto home = a.newLabel();

  a.udf(0);
  buffer.offsets().set(CodeOffsets::Entry::entry, a.offset());
  a.stp(a64::x19, a64::x30, a64::ptr_pre(a64::sp, -16));
  a.ldr(a64::w19, a64::ptr(number));
  a.b(away);
  a.embedUInt32(0, padding);
  a.bind(home);
  buffer.comment("back from the stub");
  buffer.offsets().set(CodeOffsets::Entry::verified_entry, a.offset());
  a.add(a64::w0, a64::w19, 34);
  a.ldp(a64::x19, a64::x30, a64::ptr_post(a64::sp, 16));
  a.ret(a64::x30);

  buffer.switch_to(SectionKind::stubs, a);
  a.embedUInt32(0, padding);
  a.bind(away);
  buffer.comment("out of line");
  a.mov(a64::x0, reinterpret_cast<uintptr_t>(&thousand));
  a.blr(a64::x0);
  a.add(a64::w19, a64::w19, a64::w0);
  a.ldr(a64::x0, a64::ptr(address));
  a.br(a64::x0);

  buffer.switch_to(SectionKind::constants, a);
  a.bind(address);
  a.embedLabel(home);
  a.bind(number);
  a.embedInt32(200);
}

void emit_answer(CodeBuffer& buffer, uint64_t value) {
  a64::Assembler a(&buffer.holder());
  a.ldr(a64::x0, a64::ptr(buffer.constant(value, a)));
  a.ret(a64::x30);
}

uint32_t emit_endless_loop(CodeBuffer& buffer) {
  a64::Assembler a(&buffer.holder());
  const auto self = a.newLabel();
  buffer.offsets().set(CodeOffsets::Entry::entry, a.offset());
  a.bind(self);
  a.b(self);
  a.mov(a64::w0, 42);
  a.ret(a64::x30);
  return 0xD503201F;
}

}  // namespace vm::test
