#pragma once

// GCC 12 takes the undefined vectors in its own header for mistakes.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "crypto/vectors.hpp"

// The instructions that routines need in each width of vector. Most work on each 16-byte block by itself.
namespace vm::crypto {

template <size_t width>
using Blocks = Vector<long long, width>;
using Block = Blocks<16>;

inline bool has_sse4() {
  using enum CpuFeature;
  return has_cpu_feature(ssse3) && has_cpu_feature(sse4_1) && has_cpu_feature(sse4_2);
}

template <typename Routine, typename... Arguments>
[[gnu::target("sse4.2,aes,pclmul"), gnu::flatten]] auto run_with_sse4(Arguments... arguments) {
  return Routine::template run<16>(arguments...);
}

// For a routine whose instructions need `wide` to work on more than one block.
template <typename Routine, CpuFeature wide, typename Result, typename... Arguments>
Result run_widest_with(Arguments... arguments) {
  const size_t width = has_cpu_feature(wide) ? vector_width() : 16;
  if (width == 64) return run_with_avx512<Routine>(arguments...);
  return width == 32 ? run_with_avx2<Routine>(arguments...) : run_with_sse4<Routine>(arguments...);
}

inline void fill_blocks(Block& all, Block block) { all = block; }
[[gnu::target("avx2")]] inline void fill_blocks(Blocks<32>& all, Block block) {
  all = _mm256_broadcastsi128_si256(block);
}
[[gnu::target("avx512f")]] inline void fill_blocks(Blocks<64>& all, Block block) {
  all = _mm512_broadcast_i32x4(block);
}

template <typename V>
[[gnu::always_inline]] inline V in_each_block(Block block) {
  V all;
  fill_blocks(all, block);
  return all;
}

template <typename V>
[[gnu::always_inline]] inline Block block_of(const V& blocks, size_t index) {
  return load<Block>(reinterpret_cast<const Block*>(&blocks) + index);
}

[[gnu::target("ssse3")]] inline Block shuffle_bytes(Block bytes, Block order) { return _mm_shuffle_epi8(bytes, order); }
[[gnu::target("avx2")]] inline Blocks<32> shuffle_bytes(Blocks<32> bytes, Blocks<32> order) {
  return _mm256_shuffle_epi8(bytes, order);
}
[[gnu::target("avx512bw")]] inline Blocks<64> shuffle_bytes(Blocks<64> bytes, Blocks<64> order) {
  return _mm512_shuffle_epi8(bytes, order);
}

template <typename V>
[[gnu::always_inline]] inline V reverse_blocks(const V& blocks) {
  return shuffle_bytes(blocks, in_each_block<V>(Block{0x08090a0b0c0d0e0f, 0x0001020304050607}));
}

// Of each 32-bit word.
template <typename V>
[[gnu::always_inline]] inline V reverse_words(const V& blocks) {
  return shuffle_bytes(blocks, in_each_block<V>(Block{0x0405060700010203, 0x0c0d0e0f08090a0b}));
}

// Bit 0 of `halves` chooses the half of `left`, and bit 4 that of `right`.
template <int halves>
[[gnu::target("pclmul")]] inline Block carryless_product(Block left, Block right) {
  return _mm_clmulepi64_si128(left, right, halves);
}
template <int halves>
[[gnu::target("avx2,vpclmulqdq")]] inline Blocks<32> carryless_product(Blocks<32> left, Blocks<32> right) {
  return _mm256_clmulepi64_epi128(left, right, halves);
}
template <int halves>
[[gnu::target("avx512f,vpclmulqdq")]] inline Blocks<64> carryless_product(Blocks<64> left, Blocks<64> right) {
  return _mm512_clmulepi64_epi128(left, right, halves);
}

}  // namespace vm::crypto
