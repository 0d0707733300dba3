#include "crypto/checksums.hpp"

#include <algorithm>
#include <array>

#include "crypto/machine_routines.hpp"
#include "crypto/vectors.hpp"

namespace vm::crypto {
namespace {

// Table n has the remainder of each byte that n zero bytes follow.
template <uint32_t polynomial>
constexpr auto remainder_tables = [] {
  std::array<std::array<uint32_t, 256>, 8> tables{};
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t remainder = byte;
    for (auto& table : tables) table[byte] = remainder = shift_remainder(remainder, 8, polynomial);
  }
  return tables;
}();

template <uint32_t polynomial>
uint32_t crc_of_byte(uint32_t remainder, uint8_t byte) {
  return remainder >> 8 ^ remainder_tables<polynomial>[0][(remainder ^ byte) & 0xff];
}

// Slicing by eight.
template <uint32_t polynomial>
uint32_t crc_by_tables(uint32_t remainder, const uint8_t* bytes, size_t size) {
  for (; size >= 8; size -= 8, bytes += 8) {
    const uint64_t word = load<uint64_t>(bytes) ^ remainder;
    remainder = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) remainder ^= remainder_tables<polynomial>[7 - i][word >> 8 * i & 0xff];
  }
  for (size_t i = 0; i < size; i++) remainder = crc_of_byte<polynomial>(remainder, bytes[i]);
  return remainder;
}

}  // namespace

uint32_t crc32_of_byte(uint32_t remainder, uint8_t byte) { return crc_of_byte<crc32_polynomial>(remainder, byte); }

uint32_t portable_crc32(uint32_t remainder, const uint8_t* bytes, size_t size) {
  return crc_by_tables<crc32_polynomial>(remainder, bytes, size);
}

uint32_t crc32(uint32_t remainder, const uint8_t* bytes, size_t size) {
  const ChecksumRoutine routine = machine_crc32();
  return (routine != nullptr ? routine : portable_crc32)(remainder, bytes, size);
}

uint32_t crc32c(uint32_t remainder, const uint8_t* bytes, size_t size) {
  const ChecksumRoutine routine = machine_crc32c();
  return (routine != nullptr ? routine : crc_by_tables<crc32c_polynomial>)(remainder, bytes, size);
}

uint32_t portable_adler32(uint32_t sums, const uint8_t* bytes, size_t size) {
  constexpr size_t longest_without_overflow = size_t{1} << 24;
  uint64_t low = sums & 0xffff;
  uint64_t high = sums >> 16;
  while (size != 0) {
    const size_t run = std::min(size, longest_without_overflow);
#pragma GCC unroll 8
    for (size_t i = 0; i < run; i++) high += low += bytes[i];
    low %= adler32_modulus;
    high %= adler32_modulus;
    bytes += run;
    size -= run;
  }
  return static_cast<uint32_t>(high << 16 | low);
}

uint32_t adler32(uint32_t sums, const uint8_t* bytes, size_t size) {
  const ChecksumRoutine routine = machine_adler32();
  return (routine != nullptr ? routine : portable_adler32)(sums, bytes, size);
}

}  // namespace vm::crypto
