// Base64 with AVX2 and AVX-512, after Muła and Lemire, "Base64 encoding and decoding at almost the speed of a memory
// copy". Between its bytes and its characters, a group is a 24-bit number in a 32-bit word.
#include <algorithm>
#include <array>
#include <bit>

#include "arch/x86_64/crypto/blocks.hpp"
#include "crypto/base64.hpp"
#include "crypto/machine_routines.hpp"

namespace vm::crypto {
namespace {

// For each byte of the words, the input byte that it takes. A word's highest byte is not used.
constexpr auto bytes_to_words = [] {
  std::array<uint8_t, 64> order{};
  for (size_t i = 0; i < order.size(); i++) order[i] = static_cast<uint8_t>(i / 4 * 3 + 2 - i % 4 % 3);
  return order;
}();

constexpr auto words_to_bytes = [] {
  std::array<uint8_t, 64> order{};
  for (size_t i = 0; i < 48; i++) order[i] = static_cast<uint8_t>(i / 3 * 4 + 2 - i % 3);
  return order;
}();

// Factors that join two 6-bit values, and then two 12-bit ones.
constexpr int16_t joins_values = 1 << 8 | 1 << 6;
constexpr int32_t joins_pairs = 1 << 16 | 1 << 12;

[[gnu::target("bmi2")]] inline uint64_t first_bytes(size_t count) { return _bzhi_u64(~uint64_t{0}, count); }

[[gnu::target("avx512bw,avx512vbmi,bmi2")]] size_t encode_with_avx512(const Base64Alphabet& alphabet, const uint8_t* in,
                                                                      uint8_t* out, size_t groups) {
  const auto characters = load<Blocks<64>>(alphabet.characters.data());
  const auto order = load<Blocks<64>>(bytes_to_words.data());
  // Where each character's bits start, in two words.
  const auto starts = _mm512_set1_epi64(load<int64_t>(std::array<uint8_t, 8>{18, 12, 6, 0, 50, 44, 38, 32}.data()));
  for (size_t done = 0; done < groups; done += 16) {
    const size_t taken = std::min<size_t>(groups - done, 16);
    const auto words = _mm512_permutexvar_epi8(order, _mm512_maskz_loadu_epi8(first_bytes(3 * taken), in + 3 * done));
    const auto text = _mm512_permutexvar_epi8(_mm512_multishift_epi64_epi8(starts, words), characters);
    _mm512_mask_storeu_epi8(out + 4 * done, first_bytes(4 * taken), text);
  }
  return groups;
}

[[gnu::target("avx512bw,avx512vbmi,bmi2")]] size_t decode_with_avx512(const Base64Alphabet& alphabet, const uint8_t* in,
                                                                      uint8_t* out, size_t groups) {
  const auto lower_values = load<Blocks<64>>(alphabet.values.data());
  const auto upper_values = load<Blocks<64>>(alphabet.values.data() + 64);
  const auto order = load<Blocks<64>>(words_to_bytes.data());
  for (size_t done = 0; done < groups; done += 16) {
    const size_t taken = std::min<size_t>(groups - done, 16);
    const auto text = _mm512_maskz_loadu_epi8(first_bytes(4 * taken), in + 4 * done);
    const auto values = _mm512_permutex2var_epi8(lower_values, text, upper_values);
    const uint64_t foreign = _mm512_movepi8_mask(values | text) & first_bytes(4 * taken);
    const auto pairs = _mm512_maddubs_epi16(values, _mm512_set1_epi16(joins_values));
    const auto bytes = _mm512_permutexvar_epi8(order, _mm512_madd_epi16(pairs, _mm512_set1_epi32(joins_pairs)));
    if (foreign != 0) {
      const size_t sound = std::countr_zero(foreign) / 4;
      _mm512_mask_storeu_epi8(out + 3 * done, first_bytes(3 * sound), bytes);
      return done + sound;
    }
    _mm512_mask_storeu_epi8(out + 3 * done, first_bytes(3 * taken), bytes);
  }
  return groups;
}

using Characters = Vector<int8_t, 32>;

[[gnu::target("avx2")]] size_t encode_with_avx2(const Base64Alphabet& alphabet, const uint8_t* in, uint8_t* out,
                                                size_t groups) {
  const auto order = in_each_block<Blocks<32>>(load<Block>(bytes_to_words.data()));
  // What to add to a value: for capitals, for small letters, and for each of the last twelve.
  std::array<uint8_t, 16> distances{'A', 'a' - 26};
  for (uint8_t value = 52; value < 64; value++) distances[value - 50] = alphabet.characters[value] - value;
  const auto all_distances = in_each_block<Blocks<32>>(load<Block>(distances.data()));
  size_t done = 0;
  // The second load reads into the tenth group.
  for (; done + 10 <= groups; done += 8) {
    const auto bytes = _mm256_set_m128i(load<Block>(in + 3 * done + 12), load<Block>(in + 3 * done));
    const auto words = Vector<uint32_t, 32>(shuffle_bytes(bytes, order));
    const auto values =
        Blocks<32>((words >> 18 & 63) | (words >> 4 & 63 << 8) | (words << 10 & 63 << 16) | (words << 24 & 63 << 24));
    const auto kinds =
        _mm256_sub_epi8(_mm256_subs_epu8(values, _mm256_set1_epi8(51)), Blocks<32>(Characters(values) > 25));
    store(out + 4 * done, _mm256_add_epi8(values, shuffle_bytes(all_distances, kinds)));
  }
  return done;
}

[[gnu::target("avx2")]] size_t decode_with_avx2(const Base64Alphabet& alphabet, const uint8_t* in, uint8_t* out,
                                                size_t groups) {
  const auto order = in_each_block<Blocks<32>>(load<Block>(words_to_bytes.data()));
  const auto last_but_one = static_cast<int8_t>(alphabet.characters[62]);
  const auto last = static_cast<int8_t>(alphabet.characters[63]);
  size_t done = 0;
  for (; done + 8 <= groups; done += 8) {
    const auto text = load<Characters>(in + 4 * done);
    const Characters is_capital = (text >= 'A') & (text <= 'Z');
    const Characters is_small = (text >= 'a') & (text <= 'z');
    const Characters is_digit = (text >= '0') & (text <= '9');
    const Characters signs = ((text == last_but_one) & 62) | ((text == last) & 63);
    const Characters is_plain = is_capital | is_small | is_digit;
    if (_mm256_movemask_epi8(Blocks<32>((is_plain | signs) == 0)) != 0) break;
    const Characters distances = (is_capital & 'A') | (is_small & ('a' - 26)) | (is_digit & ('0' - 52));
    const auto values = Blocks<32>(((text & is_plain) - distances) | signs);
    const auto pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(joins_values));
    const auto halves = shuffle_bytes(_mm256_madd_epi16(pairs, _mm256_set1_epi32(joins_pairs)), order);
    const auto bytes = _mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
    store(out + 3 * done, _mm256_castsi256_si128(bytes));
    store(out + 3 * done + 16, bytes[2]);
  }
  return done;
}

Base64Routine widest_of(Base64Routine with_avx2, Base64Routine with_avx512) {
  const size_t width = vector_width();
  return width == 64 ? with_avx512 : width == 32 ? with_avx2 : nullptr;
}

}  // namespace

Base64Routine machine_base64_encoder() { return widest_of(encode_with_avx2, encode_with_avx512); }
Base64Routine machine_base64_decoder() { return widest_of(decode_with_avx2, decode_with_avx512); }

}  // namespace vm::crypto
