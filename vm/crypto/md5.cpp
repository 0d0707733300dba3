// RFC 1321.
#include <bit>

#include "crypto/digests.hpp"
#include "crypto/vectors.hpp"

namespace vm::crypto {
namespace {

// The fractions of the sines of 1 to 64.
constexpr uint32_t md5_constants[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};
constexpr int md5_rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
// Each round takes the block's words from a start, in strides.
constexpr size_t md5_starts[4] = {0, 1, 5, 0};
constexpr size_t md5_strides[4] = {1, 5, 3, 7};

// Each step waits for `b`, so all else is summed first. This keeps the compiler from reordering the sum.
uint32_t settled(uint32_t value) {
  asm("" : "+r"(value));
  return value;
}

[[gnu::always_inline]] inline uint32_t add_md5_function(size_t round, uint32_t sum, uint32_t b, uint32_t c,
                                                        uint32_t d) {
  switch (round) {
    case 0: return settled(sum) + ((b & (c ^ d)) ^ d);
    case 1: return settled(sum + (c & ~d)) + (b & d);
    case 2: return settled(sum) + (b ^ settled(c ^ d));
    default: return settled(sum) + (c ^ (b | ~d));
  }
}

}  // namespace

void md5(uint32_t* state, const uint8_t* blocks, size_t count) {
  uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
  for (; count != 0; count--, blocks += 64) {
#pragma GCC unroll 64
    for (size_t step = 0; step < 64; step++) {
      const size_t round = step / 16;
      const auto word = load<uint32_t>(blocks + (md5_starts[round] + step * md5_strides[round]) % 16 * 4);
      const uint32_t sum = add_md5_function(round, a + word + md5_constants[step], b, c, d);
      a = d;
      d = c;
      c = b;
      b += std::rotl(sum, md5_rotations[round][step % 4]);
    }
    state[0] = a += state[0];
    state[1] = b += state[1];
    state[2] = c += state[2];
    state[3] = d += state[3];
  }
}

}  // namespace vm::crypto
