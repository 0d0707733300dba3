#pragma once

#include <cstddef>
#include <cstdint>

namespace vm::crypto {

inline constexpr size_t p256_limbs = 5;
inline constexpr int p256_limb_bits = 52;

// Montgomery's product in the field of the curve P-256, in constant time. Limbs are least significant first. The result
// may be either factor.
void p256_multiply(uint64_t* product, const uint64_t* left, const uint64_t* right);

}  // namespace vm::crypto
