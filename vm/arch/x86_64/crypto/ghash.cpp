// GHASH, by way of POLYVAL, which needs no reflection of bits: see RFC 8452, appendix A. Each block of a group is
// multiplied by its own power of the key, so that the products are independent and one reduction serves them all.
#include <algorithm>
#include <iterator>
#include <utility>

#include "arch/x86_64/crypto/blocks.hpp"
#include "crypto/machine_routines.hpp"

namespace vm::crypto {
namespace {

// The terms x^127, x^126 and x^121 of the modulus, whose others are x^128 and 1.
constexpr uint64_t polyval_terms = uint64_t{0xc2} << 56;

// A sum of products, in three parts that overlap by 64 bits.
template <typename V>
struct PolyvalSum {
  [[gnu::always_inline]] void add_product(const V& left, const V& right) {
    low ^= carryless_product<0x00>(left, right);
    middle ^= carryless_product<0x01>(left, right) ^ carryless_product<0x10>(left, right);
    high ^= carryless_product<0x11>(left, right);
  }

  // Montgomery's reduction, which divides by x^128.
  [[gnu::always_inline]] V reduced() const { return high ^ divided(middle ^ divided(low)); }

  V low{};
  V middle{};
  V high{};

 private:
  template <size_t... i>
  [[gnu::always_inline]] static V swap_halves(const V& blocks, std::index_sequence<i...> /*each_half_block*/) {
    return __builtin_shufflevector(blocks, blocks, (i ^ 1)...);
  }

  // By x^64.
  [[gnu::always_inline]] static V divided(const V& part) {
    return swap_halves(part, std::make_index_sequence<sizeof(V) / 8>()) ^
           carryless_product<0x00>(part, in_each_block<V>(Block{static_cast<long long>(polyval_terms), 0}));
  }
};

struct GhashBlocks {
  [[gnu::always_inline]] static Block times_x(uint64_t high, uint64_t low) {
    const uint64_t overflow = 0 - (high >> 63);
    return Block(Vector<uint64_t, 16>{low << 1 | (overflow & 1), (high << 1 | low >> 63) ^ (overflow & polyval_terms)});
  }

  template <typename V>
  [[gnu::always_inline]] static void multiply_all(Block* to, const Block* from, size_t count, Block factor) {
    for (size_t i = 0; i < count; i += sizeof(V) / sizeof(Block)) {
      PolyvalSum<V> product;
      product.add_product(load<V>(from + i), in_each_block<V>(factor));
      store(to + i, product.reduced());
    }
  }

  template <size_t width>
  [[gnu::always_inline]] static void run(uint64_t* state, const uint64_t* key, const uint8_t* blocks, size_t count) {
    using V = Blocks<width>;
    constexpr size_t lanes = width / sizeof(Block);
    // The nth power is n before the end.
    alignas(V) Block powers[8 * lanes];
    Block* const end = std::end(powers);
    end[-1] = times_x(key[0], key[1]);
    // A power costs as much as it saves in one group, so there are only as many as serve two groups.
    size_t group = 1;
    for (; group < std::size(powers) && 4 * group <= count; group *= 2) {
      if (group < lanes) {
        multiply_all<Block>(end - 2 * group, end - group, group, *(end - group));
      } else {
        multiply_all<V>(end - 2 * group, end - group, group, *(end - group));
      }
    }

    auto hash = Block(Vector<uint64_t, 16>{state[1], state[0]});
    while (count != 0) {
      const size_t taken = std::min(count, group);
      const Block* factors = end - taken;
      PolyvalSum<Block> sum;
      size_t i = 0;
      if (taken >= lanes) {
        PolyvalSum<V> wide;
        for (; i + lanes <= taken; i += lanes)
          wide.add_product(reverse_blocks(load<V>(blocks + i * sizeof(Block))), load<V>(factors + i));
        const V reduced = wide.reduced();
#pragma GCC unroll 4
        for (size_t lane = 0; lane < lanes; lane++) sum.high ^= block_of(reduced, lane);
      }
      for (; i < taken; i++) sum.add_product(reverse_blocks(load<Block>(blocks + i * sizeof(Block))), factors[i]);
      sum.add_product(hash, factors[0]);
      hash = sum.reduced();
      blocks += taken * sizeof(Block);
      count -= taken;
    }
    state[0] = hash[1];
    state[1] = hash[0];
  }
};

}  // namespace

GhashRoutine machine_ghash() {
  if (!has_sse4() || !has_cpu_feature(CpuFeature::pclmul)) return nullptr;
  return run_widest_with<GhashBlocks, CpuFeature::vpclmul>;
}

}  // namespace vm::crypto
