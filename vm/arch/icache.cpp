#include "arch/icache.hpp"

#include "arch/icache_stub_generator.hpp"
#include "base/memory/low_memory.hpp"
#include "codegen/code_buffer.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {

// Making the stub executable flushes it, so its first run is on itself.
void ICache::initialize() {
  CodeBuffer buffer(allocate_low_pages(page_size()));
  const StubCodeMark mark(buffer, "icache", "flush");
  install(ICacheStubGenerator(buffer).generate());
  buffer.make_executable("instruction cache");
}

}  // namespace vm
