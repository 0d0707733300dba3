#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <utility>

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

  // For one thread, which wants only the starts of objects.
  void mark_start(Ref ref) { bits_[index_of(ref) / 64] |= uint64_t{1} << index_of(ref) % 64; }

  // Marks for one worker. Objects that follow each other mostly share a word of the map, so it holds its marks back
  // until it leaves that word, and pays for one atomic instruction. Meanwhile another worker may mark the same object.
  class Writer {
   public:
    // It adds to `marked_bytes` what no other has marked first.
    Writer(LiveMap& map, bool is_alone, size_t& marked_bytes)
        : bits_(map.bits_.data()), first_word_(map.first_word_), is_alone_(is_alone), marked_bytes_(marked_bytes) {}
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer() { flush(); }

    // False if the object is known to be marked already.
    bool mark(Ref ref, size_t size) {
      const size_t index = static_cast<size_t>(ref) - first_word_;
      go_to(index / 64);
      if (((held_ | word().load(std::memory_order_relaxed)) >> index % 64 & 1) != 0) return false;
      hold(index, index + (size >> ref_shift));
      return true;
    }

    // Of workers that race, only one gets true.
    bool claim(Ref ref, size_t size) {
      const size_t index = static_cast<size_t>(ref) - first_word_;
      flush();
      word_ = index / 64;
      held_ = uint64_t{1} << index % 64;
      if (flush() == 0) return false;
      hold(index, index + (size >> ref_shift));
      return true;
    }

   private:
    std::atomic_ref<uint64_t> word() const { return std::atomic_ref(bits_[word_]); }

    void go_to(size_t word) {
      if (word == word_) return;
      flush();
      word_ = word;
    }

    void hold(size_t index, size_t end) {
      uint64_t rest_of_word = ~uint64_t{0} << index % 64;
      for (; end > (word_ + 1) * 64; rest_of_word = ~uint64_t{0}) {
        held_ |= rest_of_word;
        go_to(word_ + 1);
      }
      held_ |= rest_of_word & ~uint64_t{0} >> (-end % 64);
    }

    // Returns the marks that were new.
    uint64_t flush() {
      if (held_ == 0) return 0;
      uint64_t before = word().load(std::memory_order_relaxed);
      if (is_alone_) {
        word().store(before | held_, std::memory_order_relaxed);
      } else {
        before = word().fetch_or(held_, std::memory_order_relaxed);
      }
      const uint64_t added = std::exchange(held_, 0) & ~before;
      marked_bytes_ += count_ones(added) * object_alignment;
      return added;
    }

    uint64_t* const bits_;
    const size_t first_word_;
    const bool is_alone_;
    size_t& marked_bytes_;
    size_t word_ = 0;
    uint64_t held_ = 0;
  };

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
