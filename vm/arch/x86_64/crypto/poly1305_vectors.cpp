// With n lanes, each takes every nth block and multiplies by the key's nth power. In the last step a lane takes the
// power that its last block needs, so that the lanes can be added.
#include <utility>

#include "arch/x86_64/crypto/blocks.hpp"
#include "crypto/machine_routines.hpp"
#include "crypto/poly1305_residue.hpp"

namespace vm::crypto {
namespace {

inline Block low_words_product(Block left, Block right) { return _mm_mul_epu32(left, right); }
[[gnu::target("avx2")]] inline Blocks<32> low_words_product(Blocks<32> left, Blocks<32> right) {
  return _mm256_mul_epu32(left, right);
}
[[gnu::target("avx512f")]] inline Blocks<64> low_words_product(Blocks<64> left, Blocks<64> right) {
  return _mm512_mul_epu32(left, right);
}

template <size_t width>
struct ManyLanes {
  using Limb = Vector<uint64_t, width>;

  [[gnu::always_inline]] static Limb product(const Limb& left, const Limb& right) {
    return Limb(low_words_product(Blocks<width>(left), Blocks<width>(right)));
  }

  // That half of each block.
  template <size_t half, size_t... lane>
  [[gnu::always_inline]] static Limb halves(const uint8_t* blocks, std::index_sequence<lane...> /*each_lane*/) {
    return __builtin_shufflevector(load<Limb>(blocks), load<Limb>(blocks + width), (2 * lane + half)...);
  }
};

struct Poly1305Blocks {
  template <size_t width>
  [[gnu::always_inline]] static size_t run(uint64_t* sum, const uint64_t* key, const uint8_t* blocks, size_t count) {
    using Lanes = ManyLanes<width>;
    constexpr size_t lanes = width / sizeof(uint64_t);
    constexpr std::make_index_sequence<lanes> each_lane;
    // Fewer would not pay for the powers.
    if (count < 2 * lanes) return 0;

    const auto factor = load<Poly1305Residue<OneLane>>(key);
    Poly1305Residue<OneLane> power = factor;
    Poly1305Residue<Lanes> descending{};
    for (size_t lane = lanes; lane-- != 0;) {
      for (size_t i = 0; i < poly1305_limbs; i++) descending.limbs[i][lane] = power.limbs[i];
      if (lane != 0) power.multiply(factor);
    }
    Poly1305Residue<Lanes> highest{};
    Poly1305Residue<Lanes> totals{};
#pragma GCC unroll 5
    for (size_t i = 0; i < poly1305_limbs; i++) {
      highest.limbs[i] += power.limbs[i];
      totals.limbs[i] = typename Lanes::Limb{sum[i]};
    }

    for (size_t left = count / lanes;; blocks += lanes * poly1305_block_size) {
      totals.add_block(Lanes::template halves<0>(blocks, each_lane), Lanes::template halves<1>(blocks, each_lane));
      if (--left == 0) break;
      totals.multiply(highest);
    }
    totals.multiply(descending);

    Poly1305Residue<OneLane> total{};
#pragma GCC unroll 5
    for (size_t i = 0; i < poly1305_limbs; i++) {
#pragma GCC unroll 8
      for (size_t lane = 0; lane < lanes; lane++) total.limbs[i] += totals.limbs[i][lane];
    }
    total.carry();
    store(sum, total);
    return count / lanes * lanes;
  }
};

}  // namespace

Poly1305Routine machine_poly1305() {
  if (!has_sse4()) return nullptr;
  return run_widest_with<Poly1305Blocks, CpuFeature::avx2>;
}

}  // namespace vm::crypto
