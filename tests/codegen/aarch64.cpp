#include <asmjit/arm/a64assembler.h>
#include <unistd.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include "arch/aarch64/icache.hpp"
#include "codegen/stub_code_mark.hpp"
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

// An emulator has no caches, so only the instructions can be checked.
TEST_CASE("the flush stub cleans, waits, invalidates, waits and then drains the pipeline") {
  const std::vector<uint32_t> expected = {
      0xd50b7b23,  // dc cvau, x3
      0xd5033b9f,  // dsb ish
      0xd50b7523,  // ic ivau, x3
      0xd5033b9f,  // dsb ish
      0xd5033fdf,  // isb
  };
  initialize_icache();
  const std::span<const uint8_t> code = all_stubs().at(0)->code;
  const std::span words(reinterpret_cast<const uint32_t*>(code.data()), code.size() / sizeof(uint32_t));
  std::vector<uint32_t> system_instructions;
  std::ranges::copy_if(words, std::back_inserter(system_instructions),
                       [](uint32_t word) { return word >> 24 == 0xd5; });
  CHECK(system_instructions == expected);
}

TEST_CASE("the flush stub's stride is the smaller of the processor's two line sizes") {
  const auto smaller = std::min(sysconf(_SC_LEVEL1_ICACHE_LINESIZE), sysconf(_SC_LEVEL1_DCACHE_LINESIZE));
  CHECK(ICache::line_size() == static_cast<size_t>(smaller));
}

}  // namespace vm::test
