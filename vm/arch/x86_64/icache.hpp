#pragma once

#include "codegen/abstract_icache.hpp"
#include "codegen/code_buffer.hpp"

namespace vm {

// Emits the flush stub, (address, lines, magic) -> magic.
class ICacheStubGenerator {
 public:
  explicit ICacheStubGenerator(CodeBuffer& buffer) : buffer_(buffer) {}

  AbstractICache::FlushStub generate();

 private:
  CodeBuffer& buffer_;
};

class ICache final : public AbstractICache {
 public:
  static constexpr size_t line_size = 64;

  ICache();
};

}  // namespace vm
