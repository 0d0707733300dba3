#include "crypto/p256.hpp"

#include "crypto/limbs.hpp"
#include "crypto/vectors.hpp"

namespace vm::crypto {
namespace {

struct P256Product {
  static constexpr Limb mask = (Limb{1} << p256_limb_bits) - 1;
  // 2^256 - 2^224 + 2^192 + 2^96 - 1, with a signed lowest limb. That is -1, so the multiple of the prime that clears a
  // column is the column itself.
  static constexpr int64_t prime[p256_limbs] = {-1, int64_t{1} << 44, 0, int64_t{1} << 36,
                                                (int64_t{1} << 48) - (1 << 16)};

  template <size_t width>
  [[gnu::always_inline]] static void run(Limb* product, const Limb* left, const Limb* right) {
    // The first five columns give the multiples, which the last five replace with the result.
    Limb limbs[p256_limbs];
    DoubleLimb sum = 0;
#pragma GCC unroll 9
    for (size_t column = 0; column < 2 * p256_limbs - 1; column++) {
#pragma GCC unroll 5
      for (size_t i = 0; i < p256_limbs; i++) {
        if (i > column || column - i >= p256_limbs) continue;
        sum += DoubleLimb{left[i]} * right[column - i];
        if (i != column) sum += DoubleLimb{limbs[i]} * static_cast<Limb>(prime[column - i]);
      }
      limbs[column % p256_limbs] = static_cast<Limb>(sum) & mask;
      sum >>= p256_limb_bits;
    }
    limbs[p256_limbs - 1] = static_cast<Limb>(sum);

    Limb reduced[p256_limbs];
    int64_t difference = 0;
#pragma GCC unroll 5
    for (size_t i = 0; i < p256_limbs; i++) {
      difference = (difference >> p256_limb_bits) + static_cast<int64_t>(limbs[i]) - prime[i];
      reduced[i] = i + 1 < p256_limbs ? difference & mask : difference;
    }
    const Limb was_reduced = difference >> 63;
#pragma GCC unroll 5
    for (size_t i = 0; i < p256_limbs; i++) product[i] = reduced[i] ^ ((reduced[i] ^ limbs[i]) & was_reduced);
  }
};

}  // namespace

void p256_multiply(uint64_t* product, const uint64_t* left, const uint64_t* right) {
  run_up_to_avx2<P256Product>(product, left, right);
}

}  // namespace vm::crypto
