#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/os/processor.hpp"
#include "interp/intrinsics/vectors/narrow_block.hpp"
#include "object/object.hpp"
#ifdef __x86_64__
#include "arch/x86_64/wide_blocks.hpp"
#endif

// Loops over the elements of Java arrays, written once for every width of vector. The last block of a loop overlaps
// the one before it, so no loop has a tail. If there is less than one block, it starts before the elements instead.
namespace vm::vectors {

static_assert(NarrowBlock::size <= Object::elements_offset, "A short range's block must stay inside its array.");

template <typename Block, typename Unit>
inline constexpr ptrdiff_t lanes = Block::size / sizeof(Unit);

// Not inlined, so that a short range pays nothing for the choice.
template <typename Loop, typename... Arguments>
[[gnu::noinline]] auto in_widest_blocks(Loop loop, Arguments... arguments) {
#ifdef __x86_64__
  if (has_cpu_feature(CpuFeature::avx2))
    return has_cpu_feature(CpuFeature::avx512) ? Avx512Block::run(loop, arguments...)
                                               : Avx2Block::run(loop, arguments...);
#endif
  return loop(NarrowBlock(), arguments...);
}

// Calls `loop` with the kind of block that suits so many units, and then `count` and the other arguments.
template <typename Unit, typename Loop, typename... Arguments>
auto in_blocks(Loop loop, ptrdiff_t count, Arguments... arguments) {
  constexpr size_t widest = 64;
  if (count * sizeof(Unit) < widest) [[likely]]
    return loop(NarrowBlock(), count, arguments...);
  return in_widest_blocks(loop, count, arguments...);
}

// Where the second block starts. A wide one that straddles two cache lines takes twice as long, so those are aligned.
template <typename Block, typename Unit>
ptrdiff_t second_block(const Unit* units) {
  const size_t skew = Block::size > NarrowBlock::size ? reinterpret_cast<uintptr_t>(units) % Block::size : 0;
  return lanes<Block, Unit> - static_cast<ptrdiff_t>(skew / sizeof(Unit));
}

// The first index for which `test`, given the start of a block, sets a bit. Otherwise `count`.
template <typename Block, typename Unit, typename Test>
ptrdiff_t first_where(const Unit* units, ptrdiff_t count, Test test) {
  const ptrdiff_t last = count - lanes<Block, Unit>;
  ptrdiff_t i = 0;
  // Most ranges that come to narrow blocks fit in one.
  if (__builtin_expect(last > 0, Block::size > NarrowBlock::size)) {
    if (const uint64_t found = test(0)) return std::countr_zero(found);
    for (i = second_block<Block>(units); i < last; i += lanes<Block, Unit>) {
      if (const uint64_t found = test(i)) [[unlikely]]
        return i + std::countr_zero(found);
    }
  }
  const uint64_t found = test(last) >> (i - last);
  return found != 0 ? i + std::countr_zero(found) : count;
}

// The last such index, or -1.
template <typename Block, typename Unit, typename Test>
ptrdiff_t last_where(const Unit* /*units*/, ptrdiff_t count, Test test) {
  const auto highest = [](uint64_t bits) { return static_cast<ptrdiff_t>(std::bit_width(bits)) - 1; };
  const ptrdiff_t last = count - lanes<Block, Unit>;
  for (ptrdiff_t i = last; i > 0; i -= lanes<Block, Unit>) {
    if (const uint64_t found = test(i)) [[unlikely]]
      return i + highest(found);
  }
  const ptrdiff_t start = std::min<ptrdiff_t>(last, 0);
  return highest(test(start) >> -start);
}

// Calls `write` for blocks that cover the units, of which there is at least a block.
template <typename Block, typename Unit, typename Write>
void cover(Unit* units, ptrdiff_t count, Write write) {
  const ptrdiff_t last = count - lanes<Block, Unit>;
  write(0);
  for (ptrdiff_t i = second_block<Block>(units); i < last; i += lanes<Block, Unit>) write(i);
  write(last);
}

}  // namespace vm::vectors
