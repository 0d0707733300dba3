#pragma once

#include "base/fatal.hpp"
#include "base/memory/low_memory.hpp"
#include "codegen/abstract_icache.hpp"
#include "codegen/code_buffer.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {

// Emits the flush stub, (address, lines, magic) -> magic.
class ICacheStubGenerator {
 public:
  // Makes the process's first code, and passes it to `install`. Making that executable then runs it on itself.
  template <typename Install>
  static void generate_first(Install install) {
    guarantee(all_stubs().empty(), "the flush stub is not the first code generated");
    CodeBuffer buffer(allocate_low_pages(page_size()));
    const StubCodeMark mark(buffer, "icache", "flush");
    install(ICacheStubGenerator(buffer).generate());
    buffer.make_executable("instruction cache");
  }

 private:
  explicit ICacheStubGenerator(CodeBuffer& buffer) : buffer_(buffer) {}

  // The architecture defines it.
  AbstractICache::FlushStub generate();

  CodeBuffer& buffer_;
};

}  // namespace vm
