// FIPS 202. Lane (x, y) of the state has the index x + 5y.
#include <array>
#include <bit>

#include "crypto/digests.hpp"
#include "crypto/vectors.hpp"

namespace vm::crypto {
namespace {

constexpr size_t keccak_rounds = 24;

// Iota's, from the standard's shift register.
constexpr auto keccak_constants = [] {
  std::array<uint64_t, keccak_rounds> constants{};
  uint32_t bits = 1;
  for (uint64_t& constant : constants) {
    for (int i = 0; i < 7; i++) {
      constant |= uint64_t{bits & 1} << ((1 << i) - 1);
      bits = bits << 1 ^ (bits >> 7) * 0x171;
    }
  }
  return constants;
}();

// Rho's.
constexpr auto keccak_rotations = [] {
  std::array<int, keccak_lanes> rotations{};
  for (int step = 0, x = 1, y = 0; step < 24; step++) {
    rotations[x + 5 * y] = (step + 1) * (step + 2) / 2 % 64;
    const int next_y = (2 * x + 3 * y) % 5;
    x = y;
    y = next_y;
  }
  return rotations;
}();

struct KeccakPermutation {
  [[gnu::always_inline]] static void round(const uint64_t* from, uint64_t* to, uint64_t constant) {
    uint64_t parities[5];
#pragma GCC unroll 5
    for (size_t x = 0; x < 5; x++) parities[x] = from[x] ^ from[x + 5] ^ from[x + 10] ^ from[x + 15] ^ from[x + 20];
    uint64_t theta[5];
#pragma GCC unroll 5
    for (size_t x = 0; x < 5; x++) theta[x] = parities[(x + 4) % 5] ^ std::rotl(parities[(x + 1) % 5], 1);
#pragma GCC unroll 5
    for (size_t y = 0; y < 5; y++) {
      uint64_t row[5];
#pragma GCC unroll 5
      for (size_t x = 0; x < 5; x++) {
        const size_t source = (x + 3 * y) % 5 + 5 * x;  // Pi.
        row[x] = std::rotl(from[source] ^ theta[source % 5], keccak_rotations[source]);
      }
#pragma GCC unroll 5
      for (size_t x = 0; x < 5; x++) to[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);  // Chi.
    }
    to[0] ^= constant;
  }

  template <size_t width>
  [[gnu::always_inline]] static void run(uint64_t* state) {
    uint64_t other[keccak_lanes];
    for (size_t i = 0; i < keccak_rounds; i += 2) {
      round(state, other, keccak_constants[i]);
      round(other, state, keccak_constants[i + 1]);
    }
  }
};

}  // namespace

void keccak(uint64_t* state) { run_up_to_avx2<KeccakPermutation>(state); }

void sha3(uint64_t* state, size_t block_size, const uint8_t* blocks, size_t count) {
  for (; count != 0; count--, blocks += block_size) {
    for (size_t i = 0; i < block_size / 8; i++) state[i] ^= load<uint64_t>(blocks + 8 * i);
    keccak(state);
  }
}

}  // namespace vm::crypto
