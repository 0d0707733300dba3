// A byte counts in the higher sum once for each byte from itself to the end. That is its weight within its vector, plus
// the width for each vector that follows.
#include <algorithm>
#include <array>

#include "arch/x86_64/crypto/blocks.hpp"
#include "crypto/checksums.hpp"
#include "crypto/machine_routines.hpp"

namespace vm::crypto {
namespace {

// Of each eight bytes.
[[gnu::target("ssse3")]] inline Block byte_sums(Block bytes) { return _mm_sad_epu8(bytes, Block{}); }
[[gnu::target("avx2")]] inline Blocks<32> byte_sums(Blocks<32> bytes) { return _mm256_sad_epu8(bytes, Blocks<32>{}); }
[[gnu::target("avx512bw")]] inline Blocks<64> byte_sums(Blocks<64> bytes) {
  return _mm512_sad_epu8(bytes, Blocks<64>{});
}

// Of each four bytes.
[[gnu::target("ssse3")]] inline Block weighted_sums(Block bytes, Block weights) {
  return _mm_madd_epi16(_mm_maddubs_epi16(bytes, weights), _mm_set1_epi16(1));
}
[[gnu::target("avx2")]] inline Blocks<32> weighted_sums(Blocks<32> bytes, Blocks<32> weights) {
  return _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, weights), _mm256_set1_epi16(1));
}
[[gnu::target("avx512bw")]] inline Blocks<64> weighted_sums(Blocks<64> bytes, Blocks<64> weights) {
  return _mm512_madd_epi16(_mm512_maddubs_epi16(bytes, weights), _mm512_set1_epi16(1));
}

struct AdlerSums {
  template <size_t width>
  [[gnu::always_inline]] static uint32_t run(uint32_t sums, const uint8_t* bytes, size_t size) {
    using V = Blocks<width>;
    using Words = Vector<uint32_t, width>;
    constexpr size_t longest_without_overflow = size_t{1} << 16;
    const V weights = load<V>(descending.end() - width);
    while (size >= width) {
      const size_t run = std::min(size / width * width, longest_without_overflow);
      V plain{};
      V earlier{};
      Words weighted{};
      for (size_t at = 0; at < run; at += width) {
        const V next = load<V>(bytes + at);
        earlier += plain;
        plain += byte_sums(next);
        weighted += Words(weighted_sums(next, weights));
      }
      uint64_t low = sums & 0xffff;
      uint64_t high = (sums >> 16) + run * low;
      for (size_t i = 0; i < width / 8; i++) {
        low += plain[i];
        high += width * earlier[i] + weighted[2 * i] + weighted[2 * i + 1];
      }
      sums = static_cast<uint32_t>(high % adler32_modulus << 16 | low % adler32_modulus);
      bytes += run;
      size -= run;
    }
    return portable_adler32(sums, bytes, size);
  }

  static constexpr auto descending = [] {
    std::array<uint8_t, 64> weights{};
    for (size_t i = 0; i < weights.size(); i++) weights[i] = static_cast<uint8_t>(weights.size() - i);
    return weights;
  }();
};

}  // namespace

ChecksumRoutine machine_adler32() {
  if (!has_sse4()) return nullptr;
  return run_widest_with<AdlerSums, CpuFeature::avx2>;
}

}  // namespace vm::crypto
