#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/memory/memory_order.hpp"
#include "interp/intrinsics/vectors/blocks.hpp"

// Filling Java arrays, and copying between bytes and chars. A source and its target do not overlap.
namespace vm::vectors {

// The units are integers.
template <typename Unit>
void fill(Unit* target, ptrdiff_t length, Unit value) {
  if (is_weakly_ordered || length < lanes<NarrowBlock, Unit>) return fill_whole_values(target, target + length, value);
  using Bits = std::make_unsigned_t<Unit>;
  constexpr uint64_t one_in_each_unit = ~uint64_t{0} / static_cast<Bits>(-1);
  const auto loop = []<typename Block>(Block, ptrdiff_t count, Unit* units, int64_t pattern) {
    cover<Block>(units, count, [=](ptrdiff_t i) { Block::fill(units + i, pattern); });
  };
  in_blocks<Unit>(loop, length, target, static_cast<int64_t>(one_in_each_unit * static_cast<Bits>(value)));
}

inline void widen(const uint8_t* source, char16_t* target, ptrdiff_t length) {
  const auto loop = []<typename Block>(Block, ptrdiff_t count, const uint8_t* from, char16_t* to) {
    cover<Block>(to, count, [=](ptrdiff_t i) { Block::convert(from + i, to + i); });
  };
  if (length >= lanes<NarrowBlock, char16_t>) return in_blocks<char16_t>(loop, length, source, target);
  std::copy_n(source, length, target);
}

// Copies chars while they are at most `highest`, which is all ones, and says how many were.
template <char16_t highest>
ptrdiff_t narrow(const char16_t* source, uint8_t* target, ptrdiff_t length) {
  const auto loop = []<typename Block>(Block, ptrdiff_t count, const char16_t* from, uint8_t* to) {
    const auto copies_block = [=](ptrdiff_t i) {
      if (Block::having_any(from + i, static_cast<char16_t>(~highest)) != 0) return false;
      Block::convert(from + i, to + i);
      return true;
    };
    const ptrdiff_t last = count - lanes<Block, char16_t>;
    ptrdiff_t i = 0;
    while (i < last && copies_block(i)) i += lanes<Block, char16_t>;
    if (last >= 0 && i >= last && copies_block(last)) return count;
    for (; i < count && from[i] <= highest; i++) to[i] = static_cast<uint8_t>(from[i]);
    return i;
  };
  return in_blocks<char16_t>(loop, length, source, target);
}

}  // namespace vm::vectors
