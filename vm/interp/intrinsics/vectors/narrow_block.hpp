#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace vm::vectors {

template <typename T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// What a loop can do to 16 bytes at once, on any machine. A test gives a bit for each unit, the first one lowest.
// Where bytes meet chars, `size` is that of the chars.
struct NarrowBlock {
  static constexpr size_t size = 16;

  static uint64_t equal_to(const uint8_t* units, uint8_t wanted) { return bits_of_bytes(load<Bytes>(units) == wanted); }
  static uint64_t equal_to(const char16_t* units, uint16_t wanted) {
    return bits_of_chars(load<Chars>(units) == wanted);
  }
  static uint64_t below(const int8_t* units, int8_t lowest) { return bits_of_bytes(load<SignedBytes>(units) < lowest); }
  static uint64_t having_any(const char16_t* units, uint16_t bits) {
    return bits_of_chars((load<Chars>(units) & bits) == 0) ^ 0xff;
  }
  static uint64_t differing(const uint8_t* left, const uint8_t* right) {
    return bits_of_bytes(load<Bytes>(left) == load<Bytes>(right)) ^ 0xffff;
  }
  static uint64_t differing(const char16_t* left, const uint8_t* right) {
    return bits_of_chars(load<Chars>(left) == widened(right)) ^ 0xff;
  }
  static void convert(const uint8_t* from, char16_t* to) { store(to, widened(from)); }
  // A char that is too large for a byte gives any value.
  static void convert(const char16_t* from, uint8_t* to) {
    store(to, __builtin_convertvector(load<Chars>(from), HalfBytes));
  }
  static void fill(void* to, int64_t pattern) { store(to, Words{pattern, pattern}); }

 private:
  using Bytes [[gnu::vector_size(size)]] = uint8_t;
  using HalfBytes [[gnu::vector_size(size / 2)]] = uint8_t;
  using SignedBytes [[gnu::vector_size(size)]] = int8_t;
  using Chars [[gnu::vector_size(size)]] = uint16_t;
  using Shorts [[gnu::vector_size(size)]] = int16_t;
  using Words [[gnu::vector_size(size)]] = int64_t;

  template <typename Vector>
  static void store(void* to, Vector value) {
    std::memcpy(to, &value, sizeof value);
  }

  static Chars widened(const uint8_t* from) {
    const auto bytes = std::bit_cast<Bytes>(Words{load<int64_t>(from), 0});
    return std::bit_cast<Chars>(
        __builtin_shufflevector(bytes, Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  }

#ifdef __x86_64__
  static uint32_t bits_of_bytes(SignedBytes flags) {
    using PlainBytes [[gnu::vector_size(size)]] = char;
    return __builtin_ia32_pmovmskb128(std::bit_cast<PlainBytes>(flags));
  }
  static uint32_t bits_of_chars(Shorts flags) {
    return __builtin_ia32_pmovmskb128(__builtin_ia32_packsswb128(flags, Shorts{}));
  }
#else
  // Each byte keeps a bit of its own, and the product adds them all in its top byte.
  static uint32_t bits_of_word(uint64_t flags) { return (flags & 0x8040'2010'0804'0201) * 0x0101'0101'0101'0101 >> 56; }
  static uint32_t bits_of_bytes(SignedBytes flags) {
    const auto words = std::bit_cast<Words>(flags);
    return bits_of_word(words[0]) | bits_of_word(words[1]) << 8;
  }
  static uint32_t bits_of_chars(Shorts flags) {
    return bits_of_word(std::bit_cast<uint64_t>(__builtin_convertvector(flags, HalfBytes)));
  }
#endif
};

}  // namespace vm::vectors
