#include "arch/x86_64/icache.hpp"

#include <asmjit/x86/x86assembler.h>

#include "base/fatal.hpp"
#include "base/immortal.hpp"
#include "base/low_memory.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {

AbstractICache::FlushStub ICacheStubGenerator::generate() {
  namespace x86 = asmjit::x86;
  x86::Assembler assembler(&buffer_.holder());
  uint8_t* entry = buffer_.here();
  buffer_.comment("x86 keeps its instruction cache coherent, so it is enough that the stores are complete");
  assembler.lock().add(x86::dword_ptr(x86::rsp), 0);
  assembler.mov(x86::eax, x86::edx);
  assembler.ret();
  return reinterpret_cast<AbstractICache::FlushStub>(entry);
}

ICache::ICache() : AbstractICache(line_size) {
  guarantee(all_stubs().empty(), "the flush stub is not the first code generated");
  CodeBuffer buffer(allocate_low_pages(page_size()));
  const StubCodeMark mark(buffer, "icache", "flush");
  install(ICacheStubGenerator(buffer).generate());
  buffer.make_executable("instruction cache");  // Runs the stub on itself.
}

void initialize_icache() { immortal<ICache>(); }

}  // namespace vm
