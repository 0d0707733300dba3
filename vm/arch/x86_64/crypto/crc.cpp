// CRCs by folding, after Gopal and others, "Fast CRC Computation for Generic Polynomials Using PCLMULQDQ Instruction".
// A block times x^n leaves the same remainder as two short products, so it can be added to the block n bits later.
#include "arch/x86_64/crypto/blocks.hpp"
#include "crypto/checksums.hpp"
#include "crypto/machine_routines.hpp"

namespace vm::crypto {
namespace {

[[gnu::target("sse4.2")]] uint32_t crc32c_by_instruction(uint32_t remainder, const uint8_t* bytes, size_t size) {
  for (; size >= 8; size -= 8, bytes += 8)
    remainder = static_cast<uint32_t>(_mm_crc32_u64(remainder, load<uint64_t>(bytes)));
  for (size_t i = 0; i < size; i++) remainder = _mm_crc32_u8(remainder, bytes[i]);
  return remainder;
}

// `finish` does short inputs, and what is left of long ones.
template <uint32_t polynomial, ChecksumRoutine finish>
struct CrcFolding {
  static constexpr size_t ways = 4;

  // A reflected product of 64 and 32 bits comes out multiplied by x^33, and the first half of a block is the higher.
  template <size_t bytes, typename V>
  [[gnu::always_inline]] static V advanced(const V& blocks) {
    constexpr uint32_t one = 1U << 31;
    constexpr Block factors{shift_remainder(one, 8 * bytes + 64 - 33, polynomial),
                            shift_remainder(one, 8 * bytes - 33, polynomial)};
    const V all = in_each_block<V>(factors);
    return carryless_product<0x00>(blocks, all) ^ carryless_product<0x11>(blocks, all);
  }

  template <size_t width>
  [[gnu::always_inline]] static uint32_t run(uint32_t remainder, const uint8_t* bytes, size_t size) {
    using V = Blocks<width>;
    if (size < ways * width) {
      if constexpr (width == sizeof(Block)) {
        return finish(remainder, bytes, size);
      } else {
        return run<sizeof(Block)>(remainder, bytes, size);
      }
    }
    V sums[ways];
#pragma GCC unroll 4
    for (size_t i = 0; i < ways; i++) sums[i] = load<V>(bytes + i * width);
    sums[0] ^= V{remainder};
    size_t at = ways * width;
    for (; at + ways * width <= size; at += ways * width) {
#pragma GCC unroll 4
      for (size_t i = 0; i < ways; i++) sums[i] = advanced<ways * width>(sums[i]) ^ load<V>(bytes + at + i * width);
    }
    V sum = advanced<2 * width>(advanced<width>(sums[0]) ^ sums[1]) ^ advanced<width>(sums[2]) ^ sums[3];
    for (; at + width <= size; at += width) sum = advanced<width>(sum) ^ load<V>(bytes + at);
    Block last = block_of(sum, 0);
#pragma GCC unroll 4
    for (size_t i = 1; i < width / sizeof(Block); i++) last = advanced<sizeof(Block)>(last) ^ block_of(sum, i);
    for (; at + sizeof(Block) <= size; at += sizeof(Block))
      last = advanced<sizeof(Block)>(last) ^ load<Block>(bytes + at);
    return finish(finish(0, reinterpret_cast<const uint8_t*>(&last), sizeof last), bytes + at, size - at);
  }
};

uint32_t crc32c_by_folding(uint32_t remainder, const uint8_t* bytes, size_t size) {
  constexpr size_t shortest_worth_folding = 192;
  if (size < shortest_worth_folding || !has_cpu_feature(CpuFeature::pclmul))
    return crc32c_by_instruction(remainder, bytes, size);
  return run_widest_with<CrcFolding<crc32c_polynomial, crc32c_by_instruction>, CpuFeature::vpclmul, uint32_t>(
      remainder, bytes, size);
}

}  // namespace

ChecksumRoutine machine_crc32() {
  if (!has_sse4() || !has_cpu_feature(CpuFeature::pclmul)) return nullptr;
  return run_widest_with<CrcFolding<crc32_polynomial, portable_crc32>, CpuFeature::vpclmul>;
}

ChecksumRoutine machine_crc32c() { return has_sse4() ? crc32c_by_folding : nullptr; }

}  // namespace vm::crypto
