#pragma once

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

// The operations of interp/intrinsics/vectors/narrow_block.hpp on 32 bytes and on 64. No vector is passed or returned,
// so code for any processor may call them. `run` inlines a whole loop into a function that may use the instructions.
namespace vm::vectors {

struct Avx2Block {
  static constexpr size_t size = 32;

  template <typename Loop, typename... Arguments>
  [[gnu::target("avx2"), gnu::flatten]] static auto run(Loop loop, Arguments... arguments) {
    return loop(Avx2Block(), arguments...);
  }

  [[gnu::target("avx2")]] static uint64_t equal_to(const uint8_t* units, uint8_t wanted) {
    return bits_of_bytes(_mm256_cmpeq_epi8(load(units), _mm256_set1_epi8(static_cast<char>(wanted))));
  }
  [[gnu::target("avx2")]] static uint64_t equal_to(const char16_t* units, char16_t wanted) {
    return bits_of_chars(_mm256_cmpeq_epi16(load(units), _mm256_set1_epi16(static_cast<int16_t>(wanted))));
  }
  [[gnu::target("avx2")]] static uint64_t below(const int8_t* units, int8_t lowest) {
    return bits_of_bytes(_mm256_cmpgt_epi8(_mm256_set1_epi8(lowest), load(units)));
  }
  [[gnu::target("avx2")]] static uint64_t having_any(const char16_t* units, char16_t bits) {
    const __m256i found = _mm256_and_si256(load(units), _mm256_set1_epi16(static_cast<int16_t>(bits)));
    return bits_of_chars(_mm256_cmpeq_epi16(found, _mm256_setzero_si256())) ^ 0xffff;
  }
  [[gnu::target("avx2")]] static uint64_t differing(const uint8_t* left, const uint8_t* right) {
    return bits_of_bytes(_mm256_cmpeq_epi8(load(left), load(right))) ^ 0xffff'ffff;
  }
  [[gnu::target("avx2")]] static uint64_t differing(const char16_t* left, const uint8_t* right) {
    return bits_of_chars(_mm256_cmpeq_epi16(load(left), widened(right))) ^ 0xffff;
  }
  [[gnu::target("avx2")]] static void convert(const uint8_t* from, char16_t* to) { store(to, widened(from)); }
  [[gnu::target("avx2")]] static void convert(const char16_t* from, uint8_t* to) {
    const __m256i units = load(from);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                     _mm_packus_epi16(_mm256_castsi256_si128(units), _mm256_extracti128_si256(units, 1)));
  }
  [[gnu::target("avx2")]] static void fill(void* to, int64_t pattern) { store(to, _mm256_set1_epi64x(pattern)); }

 private:
  [[gnu::target("avx2")]] static __m256i load(const void* from) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(from));
  }
  [[gnu::target("avx2")]] static void store(void* to, __m256i value) {
    _mm256_storeu_si256(static_cast<__m256i*>(to), value);
  }
  [[gnu::target("avx2")]] static __m256i widened(const uint8_t* from) {
    return _mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
  }
  [[gnu::target("avx2")]] static uint32_t bits_of_bytes(__m256i flags) { return _mm256_movemask_epi8(flags); }
  [[gnu::target("avx2")]] static uint32_t bits_of_chars(__m256i flags) {
    return _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(flags), _mm256_extracti128_si256(flags, 1)));
  }
};

struct Avx512Block {
  static constexpr size_t size = 64;

  template <typename Loop, typename... Arguments>
  [[gnu::target("avx512bw"), gnu::flatten]] static auto run(Loop loop, Arguments... arguments) {
    return loop(Avx512Block(), arguments...);
  }

  [[gnu::target("avx512bw")]] static uint64_t equal_to(const uint8_t* units, uint8_t wanted) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(units), _mm512_set1_epi8(static_cast<char>(wanted)));
  }
  [[gnu::target("avx512bw")]] static uint64_t equal_to(const char16_t* units, char16_t wanted) {
    return _mm512_cmpeq_epi16_mask(_mm512_loadu_si512(units), _mm512_set1_epi16(static_cast<int16_t>(wanted)));
  }
  [[gnu::target("avx512bw")]] static uint64_t below(const int8_t* units, int8_t lowest) {
    return _mm512_cmplt_epi8_mask(_mm512_loadu_si512(units), _mm512_set1_epi8(lowest));
  }
  [[gnu::target("avx512bw")]] static uint64_t having_any(const char16_t* units, char16_t bits) {
    return _mm512_test_epi16_mask(_mm512_loadu_si512(units), _mm512_set1_epi16(static_cast<int16_t>(bits)));
  }
  [[gnu::target("avx512bw")]] static uint64_t differing(const uint8_t* left, const uint8_t* right) {
    return _mm512_cmpneq_epi8_mask(_mm512_loadu_si512(left), _mm512_loadu_si512(right));
  }
  [[gnu::target("avx512bw")]] static uint64_t differing(const char16_t* left, const uint8_t* right) {
    return _mm512_cmpneq_epi16_mask(_mm512_loadu_si512(left), widened(right));
  }
  [[gnu::target("avx512bw")]] static void convert(const uint8_t* from, char16_t* to) {
    _mm512_storeu_si512(to, widened(from));
  }
  [[gnu::target("avx512bw")]] static void convert(const char16_t* from, uint8_t* to) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm512_maskz_cvtepi16_epi8(~0U, _mm512_loadu_si512(from)));
  }
  [[gnu::target("avx512bw")]] static void fill(void* to, int64_t pattern) {
    _mm512_storeu_si512(to, _mm512_set1_epi64(pattern));
  }

 private:
  [[gnu::target("avx512bw")]] static __m512i widened(const uint8_t* from) {
    return _mm512_cvtepu8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
  }
};

}  // namespace vm::vectors
