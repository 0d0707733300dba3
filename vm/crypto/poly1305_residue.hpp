#pragma once

#include <cstddef>
#include <cstdint>

#include "crypto/poly1305.hpp"

namespace vm::crypto {

// A number modulo 2^130 - 5, or one in each lane of a vector. `Lanes` has the type of a limb, and `product`, which
// multiplies two that fit in 32 bits.
template <typename Lanes>
struct Poly1305Residue {
  using Limb = typename Lanes::Limb;
  static constexpr uint64_t mask = (uint64_t{1} << poly1305_limb_bits) - 1;

  // With the bit that follows a whole block.
  [[gnu::always_inline]] void add_block(const Limb& low, const Limb& high) {
    limbs[0] += low & mask;
    limbs[1] += low >> 26 & mask;
    limbs[2] += (low >> 52 | high << 12) & mask;
    limbs[3] += high >> 14 & mask;
    limbs[4] += high >> 40 | 1 << 24;
  }

  // What passes 2^130 comes back in at the bottom, times 5.
  [[gnu::always_inline]] void multiply(const Poly1305Residue& factor) {
    Poly1305Residue result{};
#pragma GCC unroll 5
    for (size_t i = 0; i < poly1305_limbs; i++) {
#pragma GCC unroll 5
      for (size_t j = 0; j < poly1305_limbs; j++) {
        const Limb scaled = i + j < poly1305_limbs ? factor.limbs[j] : factor.limbs[j] + (factor.limbs[j] << 2);
        result.limbs[(i + j) % poly1305_limbs] += Lanes::product(limbs[i], scaled);
      }
    }
    result.carry();
    *this = result;
  }

  // Two chains of carries, which run side by side.
  [[gnu::always_inline]] void carry() {
    constexpr size_t order[] = {0, 3, 1, 4, 2, 0, 3};
#pragma GCC unroll 7
    for (const size_t i : order) {
      const Limb excess = limbs[i] >> poly1305_limb_bits;
      limbs[i] &= mask;
      limbs[(i + 1) % poly1305_limbs] += i + 1 < poly1305_limbs ? excess : excess + (excess << 2);
    }
  }

  Limb limbs[poly1305_limbs];
};

struct OneLane {
  using Limb = uint64_t;
  static Limb product(Limb left, Limb right) { return left * right; }
};

}  // namespace vm::crypto
