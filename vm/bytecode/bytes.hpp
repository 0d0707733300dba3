#pragma once

#include <cstdint>
#include <span>

namespace vm {

using Bytes = std::span<const uint8_t>;

// Numbers in a class file are big-endian, and not aligned.
inline uint16_t load_u2(const uint8_t* at) { return static_cast<uint16_t>(at[0] << 8 | at[1]); }
inline uint32_t load_u4(const uint8_t* at) { return uint32_t{load_u2(at)} << 16 | load_u2(at + 2); }

}  // namespace vm
