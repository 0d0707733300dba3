#include "crypto/base64.hpp"

#include "crypto/machine_routines.hpp"

namespace vm::crypto {
namespace {

constexpr Base64Alphabet alphabet_ending_in(uint8_t last_but_one, uint8_t last) {
  Base64Alphabet alphabet{};
  for (uint8_t i = 0; i < 62; i++) alphabet.characters[i] = i < 26 ? 'A' + i : i < 52 ? 'a' + i - 26 : '0' + i - 52;
  alphabet.characters[62] = last_but_one;
  alphabet.characters[63] = last;
  alphabet.values.fill(Base64Alphabet::foreign);
  for (uint8_t i = 0; i < 64; i++) alphabet.values[alphabet.characters[i]] = i;
  return alphabet;
}

}  // namespace

const Base64Alphabet& base64_alphabet(bool is_for_urls) {
  static constexpr Base64Alphabet basic = alphabet_ending_in('+', '/');
  static constexpr Base64Alphabet for_urls = alphabet_ending_in('-', '_');
  return is_for_urls ? for_urls : basic;
}

void encode_base64(const Base64Alphabet& alphabet, const uint8_t* in, uint8_t* out, size_t groups) {
  const Base64Routine routine = machine_base64_encoder();
  for (size_t group = routine != nullptr ? routine(alphabet, in, out, groups) : 0; group < groups; group++) {
    const uint32_t bits = in[3 * group] << 16 | in[3 * group + 1] << 8 | in[3 * group + 2];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) out[4 * group + i] = alphabet.characters[bits >> (18 - 6 * i) & 63];
  }
}

size_t decode_base64(const Base64Alphabet& alphabet, const uint8_t* in, uint8_t* out, size_t groups) {
  const Base64Routine routine = machine_base64_decoder();
  size_t group = routine != nullptr ? routine(alphabet, in, out, groups) : 0;
  for (; group < groups; group++) {
    uint32_t bits = 0;
    uint32_t marks = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
      const uint32_t value = alphabet.values[in[4 * group + i]];
      bits = bits << 6 | value;
      marks |= value;
    }
    if ((marks & Base64Alphabet::foreign) != 0) break;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) out[3 * group + i] = static_cast<uint8_t>(bits >> (16 - 8 * i));
  }
  return group;
}

}  // namespace vm::crypto
