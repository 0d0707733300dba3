#pragma once

#include <cstdint>

#include "crypto/p256.hpp"
#include "interp/intrinsics/body.hpp"

// The arithmetic of sun.security.util.math.intpoly, whose numbers are arrays of limbs.
namespace vm::intrinsic_body {

// Whether there are so many limbs, and none is negative or has more bits. It takes the same time for all values.
inline bool are_limbs(Array<uint64_t> limbs, size_t count, int bits) {
  if (limbs.size() != count) return false;
  uint64_t all = 0;
  for (size_t i = 0; i < count; i++) all |= limbs[i];
  return all >> bits == 0;
}

inline Done multiply_in_p256(Object* /*field*/, Array<uint64_t> left, Array<uint64_t> right, Array<uint64_t> product) {
  if (!are_limbs(left, crypto::p256_limbs, crypto::p256_limb_bits) ||
      !are_limbs(right, crypto::p256_limbs, crypto::p256_limb_bits) || product.size() != crypto::p256_limbs) {
    return {};
  }
  crypto::p256_multiply(product.data(), left.data(), right.data());
  return done;
}

}  // namespace vm::intrinsic_body
