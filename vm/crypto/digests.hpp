#pragma once

#include <cstddef>
#include <cstdint>

// The compression functions of message digests. Each takes `count` whole blocks into the state; padding is the
// caller's.
namespace vm::crypto {

void md5(uint32_t* state, const uint8_t* blocks, size_t count);
void sha1(uint32_t* state, const uint8_t* blocks, size_t count);
void sha256(uint32_t* state, const uint8_t* blocks, size_t count);
void sha512(uint64_t* state, const uint8_t* blocks, size_t count);

inline constexpr size_t keccak_lanes = 25;

// Keccak-f[1600].
void keccak(uint64_t* state);
// `block_size` is the sponge's rate in bytes, a multiple of 8.
void sha3(uint64_t* state, size_t block_size, const uint8_t* blocks, size_t count);

}  // namespace vm::crypto
