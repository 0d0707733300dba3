#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "interp/intrinsics/vectors/blocks.hpp"

// Searching and comparing, in the elements of Java arrays. A unit is a byte of Latin-1 or a char of UTF-16.
namespace vm::vectors {

enum class Direction : uint8_t { forward, backward };

// An index, or -1.
template <Direction direction, typename Block, typename Unit, typename Test>
ptrdiff_t index_where(const Unit* units, ptrdiff_t count, Test test) {
  if constexpr (direction == Direction::backward) return last_where<Block>(units, count, test);
  const ptrdiff_t index = first_where<Block>(units, count, test);
  return index != count ? index : -1;
}

template <Direction direction, typename Unit>
ptrdiff_t find_unit(const Unit* text, ptrdiff_t length, Unit unit) {
  const auto loop = []<typename Block>(Block, ptrdiff_t count, const Unit* units, Unit wanted) {
    return index_where<direction, Block>(units, count, [=](ptrdiff_t i) { return Block::equal_to(units + i, wanted); });
  };
  return in_blocks<Unit>(loop, length, text, unit);
}

// How many units the two have in common at their start.
template <typename Left, typename Right>
ptrdiff_t common_prefix(const Left* first, const Right* second, ptrdiff_t length) {
  if constexpr (sizeof(Left) < sizeof(Right)) {
    return common_prefix(second, first, length);
  } else if constexpr (sizeof(Left) == sizeof(Right) && !std::is_same_v<Left, uint8_t>) {
    const auto bytes = [](const Left* units) { return reinterpret_cast<const uint8_t*>(units); };
    return static_cast<size_t>(common_prefix(bytes(first), bytes(second), length * sizeof(Left))) / sizeof(Left);
  } else {
    const auto loop = []<typename Block>(Block, ptrdiff_t count, const Left* left, const Right* right) {
      return first_where<Block>(left, count, [=](ptrdiff_t i) { return Block::differing(left + i, right + i); });
    };
    return in_blocks<Left>(loop, length, first, second);
  }
}

// How many bytes come before the first that is less than `lowest`.
template <int8_t lowest>
ptrdiff_t prefix_of_at_least(const int8_t* bytes, ptrdiff_t length) {
  const auto loop = []<typename Block>(Block, ptrdiff_t count, const int8_t* units) {
    return first_where<Block>(units, count, [=](ptrdiff_t i) { return Block::below(units + i, lowest); });
  };
  return in_blocks<int8_t>(loop, length, bytes);
}

// The next of so many places at which a pattern's first and last units both stand, or -1.
template <Direction direction, typename Unit, typename PatternUnit>
ptrdiff_t find_both_ends(const Unit* text, ptrdiff_t places, const PatternUnit* pattern, ptrdiff_t length) {
  const auto loop = []<typename Block>(Block, ptrdiff_t count, const Unit* heads, Unit first, const Unit* tails,
                                       Unit last) {
    return index_where<direction, Block>(heads, count, [=](ptrdiff_t i) {
      return Block::equal_to(heads + i, first) & Block::equal_to(tails + i, last);
    });
  };
  return in_blocks<Unit>(loop, places, text, Unit{pattern[0]}, text + length - 1, Unit{pattern[length - 1]});
}

// The result of a search that gave up, because it would have taken more than linear time.
inline constexpr ptrdiff_t too_many_near_matches = -2;

template <Direction direction, typename Unit, typename PatternUnit>
[[gnu::noinline, gnu::flatten]] ptrdiff_t check_each_place(const Unit* text, ptrdiff_t places,
                                                           const PatternUnit* pattern, ptrdiff_t length,
                                                           ptrdiff_t place) {
  constexpr ptrdiff_t comparisons_for_each_unit = 32;
  for (ptrdiff_t allowance = (places + length) * comparisons_for_each_unit; allowance >= 0;) {
    const ptrdiff_t same = common_prefix(text + place, pattern, length);
    if (same == length) return place;
    allowance -= same;
    const auto [from, end] =
        direction == Direction::forward ? std::pair(place + 1, places) : std::pair(ptrdiff_t{0}, place);
    const ptrdiff_t next = find_both_ends<direction>(text + from, end - from, pattern, length);
    if (next < 0) return -1;
    place = from + next;
  }
  return too_many_near_matches;
}

// Where the pattern, which is not empty, starts among so many places, or -1.
template <Direction direction, typename Unit, typename PatternUnit>
ptrdiff_t find_pattern(const Unit* text, ptrdiff_t places, const PatternUnit* pattern, ptrdiff_t length) {
  const ptrdiff_t place = find_both_ends<direction>(text, places, pattern, length);
  return place < 0 || length <= 2 ? place : check_each_place<direction>(text, places, pattern, length, place);
}

}  // namespace vm::vectors
