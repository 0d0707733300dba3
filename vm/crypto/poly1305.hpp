#pragma once

#include <cstddef>
#include <cstdint>

namespace vm::crypto {

inline constexpr size_t poly1305_block_size = 16;
inline constexpr size_t poly1305_limbs = 5;
inline constexpr int poly1305_limb_bits = 26;

// RFC 8439. For each whole block, adds it to `sum` and multiplies that by `key`. Both are limbs, the least significant
// first, which may each have one bit too many.
void poly1305(uint64_t* sum, const uint64_t* key, const uint8_t* blocks, size_t count);

}  // namespace vm::crypto
