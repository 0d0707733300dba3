// SHA-1 and SHA-256 with the SHA extensions. The schedule is a ring of four vectors, each for four rounds.
#include "arch/x86_64/crypto/blocks.hpp"
#include "crypto/machine_routines.hpp"
#include "crypto/sha2_constants.hpp"

namespace vm::crypto {
namespace {

bool has_sha_extensions() { return has_sse4() && has_cpu_feature(CpuFeature::sha); }

// The instructions want a vector's first word in its highest place.
Block highest_first(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth) {
  return Block(Vector<uint32_t, 16>{fourth, third, second, first});
}

uint32_t word_from_highest(Block words, size_t index) { return Vector<uint32_t, 16>(words)[3 - index]; }

[[gnu::target("sha"), gnu::always_inline]] inline Block four_sha1_rounds(size_t stage, Block abcd, Block inputs) {
  switch (stage) {
    case 0: return _mm_sha1rnds4_epu32(abcd, inputs, 0);
    case 1: return _mm_sha1rnds4_epu32(abcd, inputs, 1);
    case 2: return _mm_sha1rnds4_epu32(abcd, inputs, 2);
    default: return _mm_sha1rnds4_epu32(abcd, inputs, 3);
  }
}

[[gnu::target("sha,sse4.2"), gnu::flatten]] void sha1_by_extensions(uint32_t* state, const uint8_t* blocks,
                                                                    size_t count) {
  Block abcd = highest_first(state[0], state[1], state[2], state[3]);
  Block e = highest_first(state[4], 0, 0, 0);
  for (; count != 0; count--, blocks += 64) {
    const Block abcd_before = abcd;
    Block earlier = abcd;  // Four rounds back. Its A gives the next E.
    Block ring[4];
#pragma GCC unroll 20
    for (size_t i = 0; i < 20; i++) {
      Block& words = ring[i % 4];
      words = i < 4 ? reverse_blocks(load<Block>(blocks + 16 * i))
                    : _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(words, ring[(i + 1) % 4]) ^ ring[(i + 2) % 4],
                                         ring[(i + 3) % 4]);
      const Block inputs = i == 0 ? _mm_add_epi32(e, words) : _mm_sha1nexte_epu32(earlier, words);
      earlier = abcd;
      abcd = four_sha1_rounds(i / 5, abcd, inputs);
    }
    e = _mm_sha1nexte_epu32(earlier, e);
    abcd = _mm_add_epi32(abcd, abcd_before);
  }
  for (size_t i = 0; i < 4; i++) state[i] = word_from_highest(abcd, i);
  state[4] = word_from_highest(e, 0);
}

[[gnu::target("sha,sse4.2"), gnu::flatten]] void sha256_by_extensions(uint32_t* state, const uint8_t* blocks,
                                                                      size_t count) {
  Block abef = highest_first(state[0], state[1], state[4], state[5]);
  Block cdgh = highest_first(state[2], state[3], state[6], state[7]);
  for (; count != 0; count--, blocks += 64) {
    const Block abef_before = abef;
    const Block cdgh_before = cdgh;
    Block ring[4];
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; i++) {
      Block& words = ring[i % 4];
      if (i < 4) {
        words = reverse_words(load<Block>(blocks + 16 * i));
      } else {
        const Block newest = ring[(i + 3) % 4];
        const Block seven_back = _mm_alignr_epi8(newest, ring[(i + 2) % 4], 4);
        words = _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(words, ring[(i + 1) % 4]), seven_back), newest);
      }
      // Two rounds turn A, B, E and F into C, D, G and H, so the vectors trade roles and then trade back.
      const Block inputs = _mm_add_epi32(words, load<Block>(&sha256_constants[4 * i]));
      cdgh = _mm_sha256rnds2_epu32(cdgh, abef, inputs);
      abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(inputs, inputs));
    }
    abef = _mm_add_epi32(abef, abef_before);
    cdgh = _mm_add_epi32(cdgh, cdgh_before);
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; i++) state[i] = word_from_highest(i % 4 < 2 ? abef : cdgh, i / 4 * 2 + i % 2);
}

}  // namespace

DigestRoutine machine_sha1() { return has_sha_extensions() ? sha1_by_extensions : nullptr; }
DigestRoutine machine_sha256() { return has_sha_extensions() ? sha256_by_extensions : nullptr; }

}  // namespace vm::crypto
