#include "arch/icache.hpp"

#include <asmjit/x86/x86assembler.h>

#include "arch/icache_stub_generator.hpp"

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

size_t ICache::line_size() { return 64; }

}  // namespace vm
