#pragma once

#include <cstddef>
#include <cstdint>

namespace vm::crypto {

inline constexpr size_t chacha20_words = 16;
inline constexpr size_t chacha20_block_size = 64;

// RFC 8439. Xors `size` bytes with the key stream from block `counter` on. `start` has the key and the nonce in their
// places. If the bytes end inside a block, `last_block` gets all of its key stream. `out` may overlap `in` if it starts
// no later.
void chacha20(const uint32_t* start, uint32_t counter, const uint8_t* in, uint8_t* out, size_t size,
              uint8_t* last_block);

}  // namespace vm::crypto
