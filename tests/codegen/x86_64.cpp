#include <asmjit/x86/x86assembler.h>

#include <catch2/catch.hpp>

#include "base/memory/low_memory.hpp"
#include "tour.hpp"
#include "with_code_cache.hpp"

namespace vm::test {

namespace x86 = asmjit::x86;

const size_t trap_size = 1;
const size_t tour_relocations_in_stubs = 2;

void emit_traps(CodeBuffer& buffer, size_t count) { x86::Assembler(&buffer.holder()).embedUInt8(0xCC, count); }

void emit_tour(CodeBuffer& buffer, size_t padding) {
  x86::Assembler a(&buffer.holder());
  const auto constant = a.newLabel();
  const auto table = a.newLabel();
  const auto stub = a.newLabel();
  const auto back = a.newLabel();

  buffer.switch_to(SectionKind::constants, a);
  a.bind(constant);
  a.embedInt64(200);
  a.bind(table);
  a.embedLabel(back);

  buffer.switch_to(SectionKind::instructions, a);
  a.int3();
  buffer.offsets().set(CodeOffsets::Entry::entry, a.offset());
  a.push(x86::rbx);
  a.mov(x86::ebx, x86::dword_ptr(constant));
  a.jmp(stub);
  a.embedUInt8(0xCC, padding);
  a.bind(back);
  buffer.comment("back from the stub");
  buffer.offsets().set(CodeOffsets::Entry::verified_entry, a.offset());
  a.lea(x86::eax, x86::ptr(x86::rbx, 34));
  a.pop(x86::rbx);
  a.ret();

  buffer.switch_to(SectionKind::stubs, a);
  a.embedUInt8(0xCC, padding);
  a.bind(stub);
  buffer.comment("out of line");
  a.call(asmjit::imm(&thousand));
  a.add(x86::ebx, x86::eax);
  a.jmp(x86::qword_ptr(table));
}

void emit_answer(CodeBuffer& buffer, uint64_t value) {
  x86::Assembler a(&buffer.holder());
  a.mov(x86::rax, x86::qword_ptr(buffer.constant(value, a)));
  a.ret();
}

uint32_t emit_endless_loop(CodeBuffer& buffer) {
  x86::Assembler a(&buffer.holder());
  const auto self = a.newLabel();
  buffer.offsets().set(CodeOffsets::Entry::entry, a.offset());
  a.bind(self);
  a.short_().jmp(self);
  a.embedUInt8(0xCC, 2);
  a.mov(x86::eax, 42);
  a.ret();
  return 0x90909090;
}

TEST_CASE_METHOD(WithCodeCache, "a fixed buffer reaches nearby addresses from any section without relocations") {
  const SectionKind kind = GENERATE(SectionKind::instructions, SectionKind::stubs);
  auto* cell = new (allocate_low(sizeof(int))) int(40);
  CodeBuffer buffer(allocate_low_pages(4 * kilobyte), {.stubs = 512});
  x86::Assembler a(&buffer.holder());
  const auto target = a.newLabel();
  a.int3();
  a.bind(target);
  a.add(x86::eax, 2);
  a.ret();

  buffer.switch_to(kind, a);
  const uint8_t* entry = buffer.here();
  a.mov(x86::ecx, x86::dword_ptr_abs(low_address(cell)));
  a.mov(x86::eax, x86::ecx);
  a.jmp(asmjit::imm(buffer.address_of(target)));
  CHECK(buffer.current().relocation_count() == 0);
  buffer.make_executable("nearby");
  CHECK(run(entry) == 42);
}

}  // namespace vm::test
