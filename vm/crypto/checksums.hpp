#pragma once

#include <cstddef>
#include <cstdint>

namespace vm::crypto {

// Reflected: the highest bit is the constant term.
inline constexpr uint32_t crc32_polynomial = 0xedb88320;
inline constexpr uint32_t crc32c_polynomial = 0x82f63b78;

// Multiplies a remainder by x to the power of `bits`.
constexpr uint32_t shift_remainder(uint32_t remainder, size_t bits, uint32_t polynomial) {
  for (; bits != 0; bits--) remainder = remainder >> 1 ^ ((remainder & 1) != 0 ? polynomial : 0);
  return remainder;
}

// These advance a remainder. The caller does the standards' inversions at the start and the end.
uint32_t crc32(uint32_t remainder, const uint8_t* bytes, size_t size);
uint32_t crc32c(uint32_t remainder, const uint8_t* bytes, size_t size);
uint32_t crc32_of_byte(uint32_t remainder, uint8_t byte);
uint32_t portable_crc32(uint32_t remainder, const uint8_t* bytes, size_t size);

inline constexpr uint32_t adler32_modulus = 65521;

uint32_t adler32(uint32_t sums, const uint8_t* bytes, size_t size);
uint32_t portable_adler32(uint32_t sums, const uint8_t* bytes, size_t size);

inline uint32_t adler32_of_byte(uint32_t sums, uint8_t byte) {
  const auto reduced = [](uint32_t sum) { return sum >= adler32_modulus ? sum - adler32_modulus : sum; };
  const uint32_t low = reduced((sums & 0xffff) + byte);
  return reduced((sums >> 16) + low) << 16 | low;
}

}  // namespace vm::crypto
