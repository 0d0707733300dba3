#pragma once

#include "codegen/abstract_icache.hpp"
#include "codegen/code_buffer.hpp"

namespace vm {

// Emits the flush stub, (address, lines, magic) -> magic.
class ICacheStubGenerator {
 public:
  explicit ICacheStubGenerator(CodeBuffer& buffer) : buffer_(buffer) {}

  // The architecture defines it.
  AbstractICache::FlushStub generate();

 private:
  CodeBuffer& buffer_;
};

}  // namespace vm
