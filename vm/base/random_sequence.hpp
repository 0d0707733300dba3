#pragma once

#include <cstdint>

namespace vm {

// The number at that position of the SplitMix64 sequence that starts from `seed`.
constexpr uint64_t random_at(uint64_t seed, uint64_t position) {
  uint64_t bits = seed + (position + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

}  // namespace vm
