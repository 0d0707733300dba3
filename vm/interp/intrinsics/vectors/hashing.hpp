#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "interp/intrinsics/vectors/blocks.hpp"

// The library's hash of a sequence, `hash = 31 * hash + unit`. A run of units adds its products with falling powers of
// 31, which do not wait for one another.
namespace vm::vectors {

inline constexpr ptrdiff_t longest_run = 256;
inline constexpr ptrdiff_t shortest_run = 32;

alignas(64) inline constexpr auto falling_powers = [] {
  std::array<uint32_t, longest_run + 1> powers{};
  powers.back() = 1;
  for (size_t i = longest_run; i != 0; i--) powers[i - 1] = 31 * powers[i];
  return powers;
}();

constexpr uint32_t power_of_31(ptrdiff_t exponent) { return falling_powers[longest_run - exponent]; }

// The C++ compiler vectorises a loop whose length it knows.
template <ptrdiff_t run, typename Unit>
uint32_t hash_run(const Unit* units, uint32_t hash) {
  uint32_t sum = 0;
  for (ptrdiff_t i = 0; i < run; i++)
    sum += static_cast<uint32_t>(units[i]) * falling_powers[longest_run - run + 1 + i];
  return hash * power_of_31(run) + sum;
}

// Neighbours are joined three times over, and no sum outgrows its part of the word.
constexpr uint32_t hash_of_eight_bytes(uint64_t bytes) {
  constexpr uint64_t even_bytes = 0x00ff'00ff'00ff'00ff;
  constexpr uint64_t even_pairs = 0x0000'ffff'0000'ffff;
  const uint64_t pairs = (bytes & even_bytes) * 31 + (bytes >> 8 & even_bytes);
  const uint64_t halves = (pairs & even_pairs) * power_of_31(2) + (pairs >> 16 & even_pairs);
  return static_cast<uint32_t>(halves * power_of_31(4) + (halves >> 32));
}

template <typename Unit>
uint32_t hash_few(const Unit* units, ptrdiff_t count, uint32_t hash) {
  ptrdiff_t i = 0;
  if constexpr (std::is_same_v<Unit, uint8_t>) {
    // The first word starts before the units, so that the others are whole. Leading zeros add nothing to a hash.
    i = count & 7;
    hash = hash * power_of_31(i) + hash_of_eight_bytes(load<uint64_t>(units + i - 8) & ~(~uint64_t{0} >> 8 * i));
    for (; i < count; i += 8) hash = hash * power_of_31(8) + hash_of_eight_bytes(load<uint64_t>(units + i));
  } else {
    for (; i + 4 <= count; i += 4) {
      hash = hash * power_of_31(4) +
             (units[i] * power_of_31(3) + units[i + 1] * power_of_31(2) + units[i + 2] * power_of_31(1) + units[i + 3]);
    }
    for (; i < count; i++) hash = hash * 31 + units[i];
  }
  return hash;
}

template <typename Unit>
int32_t hash_of(const Unit* sequence, ptrdiff_t length, uint32_t initial) {
  const auto loop = [](auto /*block*/, ptrdiff_t count, const Unit* units, uint32_t hash) {
    for (; count >= longest_run; count -= longest_run, units += longest_run) hash = hash_run<longest_run>(units, hash);
    for (; count >= shortest_run; count -= shortest_run, units += shortest_run)
      hash = hash_run<shortest_run>(units, hash);
    return hash_few(units, count, hash);
  };
  return static_cast<int32_t>(length < shortest_run ? hash_few(sequence, length, initial)
                                                    : in_widest_blocks(loop, length, sequence, initial));
}

}  // namespace vm::vectors
