// FIPS 180-4.
#include <bit>

#include "crypto/digests.hpp"
#include "crypto/machine_routines.hpp"
#include "crypto/vectors.hpp"

namespace vm::crypto {
namespace {

struct Sha1Blocks {
  // The round's function, plus its constant.
  [[gnu::always_inline]] static uint32_t mix(size_t round, uint32_t b, uint32_t c, uint32_t d) {
    switch (round) {
      case 0: return ((b & (c ^ d)) ^ d) + 0x5a827999;
      case 1: return (b ^ c ^ d) + 0x6ed9eba1;
      case 2: return (b & (c ^ d)) + (c & d) + 0x8f1bbcdc;
      default: return (b ^ c ^ d) + 0xca62c1d6;
    }
  }

  template <size_t width>
  [[gnu::always_inline]] static void run(uint32_t* state, const uint8_t* blocks, size_t count) {
    for (; count != 0; count--, blocks += 64) {
      uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
      uint32_t words[16];
#pragma GCC unroll 80
      for (size_t step = 0; step < 80; step++) {
        uint32_t& word = words[step % 16];
        word = step < 16
                   ? __builtin_bswap32(load<uint32_t>(blocks + 4 * step))
                   : std::rotl(words[(step - 3) % 16] ^ words[(step - 8) % 16] ^ words[(step - 14) % 16] ^ word, 1);
        const uint32_t next = e + word + mix(step / 20, b, c, d) + std::rotl(a, 5);
        e = d;
        d = c;
        c = std::rotl(b, 30);
        b = a;
        a = next;
      }
      state[0] += a;
      state[1] += b;
      state[2] += c;
      state[3] += d;
      state[4] += e;
    }
  }
};

}  // namespace

void sha1(uint32_t* state, const uint8_t* blocks, size_t count) {
  if (const DigestRoutine routine = machine_sha1()) return routine(state, blocks, count);
  run_up_to_avx2<Sha1Blocks>(state, blocks, count);
}

}  // namespace vm::crypto
