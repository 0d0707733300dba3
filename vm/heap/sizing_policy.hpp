#pragma once

#include <cstddef>
#include <cstdint>

#include "heap/soft_references.hpp"

namespace vm {

// -Xmx or its default, within what references and `ulimit` allow.
size_t max_heap_for_settings();

// How large each space should be, and when a full collection is due. It looks only at counts of bytes and of threads,
// never at the clock, so a run can be repeated.
class SizingPolicy {
 public:
  struct YoungOutcome {
    size_t allocated;  // In eden.
    size_t collected;  // That, and the earlier survivors.
    size_t survived;
    size_t promoted;  // A part of that.
    size_t old_used;
    size_t threads;
  };

  // The last is -Xms, or 0.
  SizingPolicy(size_t max_heap, size_t initial_heap);

  size_t max_eden() const { return max_eden_; }
  size_t eden() const { return eden_; }
  bool promotes_at_once() const { return promotes_at_once_; }
  size_t survivor_room() const { return promotes_at_once_ ? 0 : eden_ / 2; }
  // A full collection is due when the old space holds more.
  size_t old_limit() const { return old_limit_; }
  // Or when the old space is large, and has not been looked at for long. What it holds may have died.
  bool is_review_due(size_t old_used) const;
  // When eden is full: whether to collect all, and not just the young.
  bool is_full_collection_next(size_t old_used) const;
  // For a full collection that should leave `needed` bytes free.
  SoftLimits soft_limits(size_t needed) const;

  // What is not given back to the system, however little is live.
  size_t least_eden() const;
  size_t least_old() const { return initial_heap_; }

  // Returns the size that eden should have. The heap then calls set_eden(), unless it cannot get the memory.
  size_t note_young_collection(const YoungOutcome& outcome);
  void set_eden(size_t size) { eden_ = size; }
  // `before` is what the old space held.
  void note_full_collection(size_t before, size_t live, const SoftOutcome& soft);
  // After one that the program asked for, or a review.
  void note_review(size_t before, size_t live);
  void plan_full_collection(size_t old_used);

 private:
  size_t free_beside(size_t live) const { return max_heap_ > live ? max_heap_ - live : 0; }

  const size_t max_heap_;
  const size_t initial_heap_;
  const size_t max_eden_;
  size_t eden_;
  size_t old_limit_ = 0;
  size_t live_ = 0;                    // After the last full collection.
  size_t promoted_ = 0;                // By the last collection, if that was young.
  uint64_t copied_ = 0;                // By all young collections.
  uint64_t copied_when_squeezed_ = 0;  // Since the last full collection, while the heap had no room for all of eden.
  uint64_t since_full_ = 0;            // Allocated in eden.
  uint64_t review_interval_;           // In sizes of the old space.
  size_t quiet_collections_ = 0;       // The latest, in a row, that next to nothing survived.
  bool promotes_at_once_ = false;
  bool has_promoted_garbage_ = false;  // As the last full collection found.
  bool is_trimming_soft_references_ = false;
};

}  // namespace vm
