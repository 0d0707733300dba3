#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "heap/spaces.hpp"

namespace vm {

// One bit for each word of each live object in a space. An object slides to just after the live words before it,
// so its new place follows from a count of bits, and no header is needed for forwarding.
class LiveMap {
 public:
  explicit LiveMap(const Space& space)
      : first_word_(space.begin >> ref_shift), words_(space.used() >> ref_shift), bits_(words_ / 64 + 1) {}

  bool is_live(Ref ref) const { return (bits_[index_of(ref) / 64] >> index_of(ref) % 64 & 1) != 0; }
  void mark_start(Ref ref) { bits_[index_of(ref) / 64] |= uint64_t{1} << index_of(ref) % 64; }

  void mark_extent(Ref ref, size_t size) {
    size_t index = index_of(ref);
    for (size_t left = size >> ref_shift; left != 0;) {
      const size_t count = std::min(left, 64 - index % 64);
      bits_[index / 64] |= ~uint64_t{0} >> (64 - count) << index % 64;
      index += count;
      left -= count;
    }
  }

  // After marking, and before forward().
  void count_live_words() {
    live_before_.reserve(bits_.size());
    uint32_t total = 0;
    for (const uint64_t word : bits_) {
      if (total == live_before_.size() * 64) unmoved_words_ = total + std::countr_one(word);
      live_before_.push_back(total);
      total += std::popcount(word);
    }
  }

  Ref forward(Ref ref) const {
    const size_t index = index_of(ref);
    if (index < unmoved_words_) return ref;
    const uint64_t below = bits_[index / 64] & ((uint64_t{1} << index % 64) - 1);
    return static_cast<Ref>(first_word_ + live_before_[index / 64] + std::popcount(below));
  }

  // The first live object at or after a heap offset, or null.
  Ref next_live(size_t offset) const {
    size_t index = (offset >> ref_shift) - first_word_;
    for (; index < words_; index = (index / 64 + 1) * 64) {
      const uint64_t rest = bits_[index / 64] >> index % 64;
      if (rest != 0) return static_cast<Ref>(first_word_ + index + std::countr_zero(rest));
    }
    return Ref::null;
  }

 private:
  size_t index_of(Ref ref) const { return static_cast<size_t>(ref) - first_word_; }

  size_t first_word_;
  size_t words_;
  size_t unmoved_words_ = 0;
  std::vector<uint64_t> bits_;
  std::vector<uint32_t> live_before_;
};

}  // namespace vm
