#include "arch/icache.hpp"

#include <asmjit/arm/a64assembler.h>

#include <algorithm>

#include "arch/icache_stub_generator.hpp"

namespace vm {

// x0 is the address, x1 the number of lines, which is not zero, and w2 the magic.
AbstractICache::FlushStub ICacheStubGenerator::generate() {
  namespace a64 = asmjit::a64;
  a64::Assembler assembler(&buffer_.holder());
  const auto for_each_line = [&](asmjit::InstId instruction, uint32_t operation) {
    const asmjit::Label next = assembler.newLabel();
    assembler.mov(a64::x3, a64::x0);
    assembler.mov(a64::x4, a64::x1);
    assembler.bind(next);
    assembler.emit(instruction, asmjit::Imm(operation), a64::x3);
    assembler.add(a64::x3, a64::x3, ICache::line_size());
    assembler.subs(a64::x4, a64::x4, 1);
    assembler.b_ne(next);
    assembler.dsb(a64::Predicate::DB::kISH);
  };
  uint8_t* entry = buffer_.here();
  buffer_.comment("write the lines out to where instructions are fetched from");
  for_each_line(a64::Inst::kIdDc, a64::Predicate::DC::kCVAU);
  buffer_.comment("drop them from every processor's instruction cache");
  for_each_line(a64::Inst::kIdIc, a64::Predicate::IC::kIVAU);
  buffer_.comment("and from this one's pipeline");
  assembler.isb(a64::Predicate::DB::kSY);
  assembler.mov(a64::w0, a64::w2);
  assembler.ret(a64::x30);
  // The stub cannot be fetched, to flush itself, until something else has flushed it.
  __builtin___clear_cache(reinterpret_cast<char*>(entry), reinterpret_cast<char*>(buffer_.here()));
  return reinterpret_cast<AbstractICache::FlushStub>(entry);
}

// CTR_EL0 holds the base-2 logarithms of the sizes in words. Where cores differ, Linux answers with the smallest.
size_t ICache::line_size() {
  uint64_t cache_type = 0;
  asm("mrs %0, ctr_el0" : "=r"(cache_type));
  return sizeof(uint32_t) << std::min(cache_type & 15, cache_type >> 16 & 15);
}

}  // namespace vm
