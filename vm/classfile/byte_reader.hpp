#pragma once

#include <cstddef>
#include <cstdint>

#include "bytecode/bytes.hpp"

namespace vm {

// Reads big-endian numbers from bytes that may end too soon.
class ByteReader {
 public:
  struct Overrun {};

  explicit ByteReader(Bytes bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  const uint8_t* position() const { return next_; }
  size_t remaining() const { return end_ - next_; }

  Bytes take(size_t count) {
    if (count > remaining()) [[unlikely]] {
      throw Overrun{};
    }
    next_ += count;
    return {next_ - count, count};
  }
  uint8_t u1() { return take(1)[0]; }
  uint16_t u2() { return load_u2(take(2).data()); }
  uint32_t u4() { return load_u4(take(4).data()); }

 private:
  const uint8_t* next_;
  const uint8_t* end_;
};

}  // namespace vm
