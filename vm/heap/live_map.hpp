#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>

#include "heap/scratch_array.hpp"
#include "heap/spaces.hpp"
#include "heap/workers.hpp"

namespace vm {

// One bit for each word of each live object in a space. An object slides to just after the live words before it,
// so its new place follows from a count of bits, and no header is needed for forwarding.
class LiveMap {
 public:
  explicit LiveMap(const Space& space)
      : first_word_(space.begin >> ref_shift), bits_((space.used() >> ref_shift) / 64 + 1) {}

  bool is_live(Ref ref) const { return (bits_at(index_of(ref)) >> index_of(ref) % 64 & 1) != 0; }

  // False if the object was marked already. Of workers that race, one gets true.
  template <bool is_alone>
  bool mark(Ref ref, size_t size) {
    size_t index = index_of(ref);
    const size_t end = index + (size >> ref_shift);
    if ((set_bits<is_alone>(index, end) >> index % 64 & 1) != 0) return false;
    while ((index = (index / 64 + 1) * 64) < end) {
      end - index >= 64 ? set_bits<true>(index, end) : set_bits<is_alone>(index, end);
    }
    return true;
  }

  // After marking, and before forward().
  void count_live_words(Workers& workers);

  // It may also be asked of a word within an object, or of a dead one, which gives the next live word's new place.
  Ref forward(Ref ref) const {
    const size_t index = index_of(ref);
    if (index < unmoved_words_) return ref;
    const uint64_t below = bits_[index / 64] & ((uint64_t{1} << index % 64) - 1);
    return static_cast<Ref>(first_word_ + live_before_[index / 64] + count_ones(below));
  }

  // The first live or dead word at or after a heap offset, or else `end`.
  size_t next_live(size_t offset, size_t end) const { return next(offset, end, 0); }
  size_t next_dead(size_t offset, size_t end) const { return next(offset, end, ~uint64_t{0}); }

 private:
  // std::popcount would be a call, since not every x86-64 has the instruction.
  static uint32_t count_ones(uint64_t bits) {
    constexpr uint64_t each_byte = ~uint64_t{0} / 0xff;
    bits -= bits >> 1 & 0x55 * each_byte;
    bits = (bits & 0x33 * each_byte) + (bits >> 2 & 0x33 * each_byte);
    return ((bits + (bits >> 4)) & 0x0f * each_byte) * each_byte >> 56;
  }

  size_t index_of(Ref ref) const { return static_cast<size_t>(ref) - first_word_; }
  uint64_t bits_at(size_t index) const { return std::atomic_ref(bits_[index / 64]).load(std::memory_order_relaxed); }

  // Those that share a word with the first. Returns what that word held.
  template <bool is_only_writer>
  uint64_t set_bits(size_t index, size_t end) {
    const uint64_t mask = ~uint64_t{0} >> (64 - std::min<size_t>(end - index, 64)) << index % 64;
    const std::atomic_ref word(bits_[index / 64]);
    if (!is_only_writer) return word.fetch_or(mask, std::memory_order_relaxed);
    const uint64_t before = word.load(std::memory_order_relaxed);
    word.store(before | mask, std::memory_order_relaxed);
    return before;
  }

  size_t next(size_t offset, size_t end, uint64_t flipped) const {
    const size_t end_index = (end >> ref_shift) - first_word_;
    for (size_t index = (offset >> ref_shift) - first_word_; index < end_index; index = (index / 64 + 1) * 64) {
      const uint64_t rest = (bits_[index / 64] ^ flipped) >> index % 64;
      if (rest != 0) return std::min(end, (first_word_ + index + std::countr_zero(rest)) << ref_shift);
    }
    return end;
  }

  size_t first_word_;
  size_t unmoved_words_ = 0;
  ScratchArray<uint64_t> bits_;
  ScratchArray<uint32_t> live_before_{0};
};

}  // namespace vm
