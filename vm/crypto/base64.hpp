#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// RFC 4648, in whole groups of three bytes and four characters. Padding and line breaks are the caller's.
namespace vm::crypto {

struct Base64Alphabet {
  static constexpr uint8_t foreign = 0x80;

  std::array<uint8_t, 64> characters;
  std::array<uint8_t, 256> values;  // Of each character, or `foreign`.
};

const Base64Alphabet& base64_alphabet(bool is_for_urls);

void encode_base64(const Base64Alphabet& alphabet, const uint8_t* in, uint8_t* out, size_t groups);

// Stops at a group with a foreign character, and returns how many came before. `out` may overlap `in` if it starts no
// later.
size_t decode_base64(const Base64Alphabet& alphabet, const uint8_t* in, uint8_t* out, size_t groups);

}  // namespace vm::crypto
