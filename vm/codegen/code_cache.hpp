#pragma once

#include "codegen/code_buffer.hpp"

namespace vm {

// Low memory for code that comes and goes while other code in it runs. It is shared memory mapped twice, so that no
// mapping is both writable and executable. The first add() makes it, at the size that the options give.
class CodeCache {
 public:
  // Fills in the blob, which keeps its name and must stay where it is. False if there is no room.
  static bool add(CodeBuffer& buffer, CodeBlob& blob);
  static void release(std::span<const uint8_t> code);
  // Null for an address outside the cache's code. Takes no lock.
  static CodeBlob* blob_at(const void* address);
};

}  // namespace vm
