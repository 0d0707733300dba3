#include "heap/sizing_policy.hpp"

#include <algorithm>
#include <cstdio>

#include "base/memory/memory.hpp"
#include "base/os/process_limits.hpp"
#include "base/settings/settings.hpp"
#include "heap/spaces.hpp"

namespace vm {
namespace {

constexpr size_t largest_heap = heap_reach - 5 * Spaces::largest_eden;
constexpr size_t first_eden = 8 * megabyte;
constexpr size_t modest_eden = 32 * megabyte;
constexpr size_t first_old_limit = 32 * megabyte;
// Each collection visits each thread. So that this costs the same for each byte allocated, eden grows with them.
constexpr size_t eden_for_a_thread = 8 * kilobyte;
constexpr uint64_t first_review_interval = 64;
constexpr uint64_t longest_review_interval = 1024;

size_t chosen_max_heap() {
  const size_t wanted = Settings::get().heap_sizes.max;
  if (wanted > largest_heap && Settings::get().heap_sizes.is_users_choice) {
    std::fprintf(stderr, "vm: warning: -Xmx is lowered to %zu MB, all that 32-bit references reach\n",
                 largest_heap / megabyte);
  }
  return align_up(std::clamp(wanted, 2 * megabyte, largest_heap), megabyte);
}

// A heap that the user has not sized also keeps within `ulimit`.
size_t within_limits(size_t max_heap) {
  if (Settings::get().heap_sizes.is_users_choice) return max_heap;
  return std::min(max_heap, align_up(std::max(heap_within_limits(), Settings::get().heap_sizes.initial), megabyte));
}

}  // namespace

size_t max_heap_for_settings() { return within_limits(chosen_max_heap()); }

SizingPolicy::SizingPolicy(size_t max_heap, size_t initial_heap)
    : max_heap_(max_heap),
      initial_heap_(initial_heap),
      max_eden_(std::min(max_heap / 4, Spaces::largest_eden)),
      eden_(std::min(first_eden, max_eden_)),
      review_interval_(first_review_interval) {
  plan_full_collection(0);
}

bool SizingPolicy::is_review_due(size_t old_used) const {
  return old_used > std::max(2 * first_old_limit, initial_heap_) && since_full_ / review_interval_ > old_used;
}

bool SizingPolicy::is_full_collection_next(size_t old_used) const {
  // It would follow the young collection at once.
  if (old_used + promoted_ > old_limit_) return true;
  // Dead old objects may be taking eden's room, and that has cost as much copying as it would to find out.
  if (copied_when_squeezed_ > old_used && old_used > live_ + live_ / 4) return true;
  return is_review_due(old_used);
}

SoftLimits SizingPolicy::soft_limits(size_t needed) const {
  constexpr uint64_t idle_bytes_for_a_free_byte = 256;
  return {free_beside(needed), idle_bytes_for_a_free_byte * free_beside(live_)};
}

size_t SizingPolicy::least_eden() const { return std::min(std::max(first_eden, initial_heap_ / 4), max_eden_); }

// A larger eden gives objects longer to die, but a small one stays in the cache.
size_t SizingPolicy::note_young_collection(const YoungOutcome& outcome) {
  constexpr size_t quiet_enough = 16;
  since_full_ += outcome.allocated;
  const bool was_squeezed = outcome.allocated < eden_ / 2;
  if (was_squeezed) copied_when_squeezed_ += outcome.survived;
  copied_ += outcome.survived;
  promoted_ = outcome.promoted;
  // The program is building something, and a stay in the survivor space would only be one more copy.
  promotes_at_once_ = outcome.survived > std::max(outcome.collected / 16 * 15, eden_ / 8);
  quiet_collections_ = outcome.survived < eden_ / 128 ? quiet_collections_ + 1 : 0;

  // The cards of the old space are searched each time, so eden keeps pace with that.
  const size_t paced = std::max(modest_eden, outcome.old_used / 8);
  size_t size = eden_;
  if (promotes_at_once_ && !has_promoted_garbage_) {
    // Nothing says that a longer wait would let these objects die.
    size = std::clamp(paced, eden_, 2 * eden_);
  } else if (outcome.survived > eden_ / 8) {
    // A program that has had much copied runs long enough for more memory to pay.
    const size_t earned = std::clamp<uint64_t>(copied_ / 4, modest_eden, 128 * megabyte);
    size = std::clamp(std::max(earned, outcome.old_used / 2), eden_, 2 * eden_);
  } else if (quiet_collections_ == quiet_enough) {
    size = std::clamp(paced, eden_ / 2, eden_);
    quiet_collections_ = 0;
  }
  return std::min(align_up(std::max(size, outcome.threads * eden_for_a_thread), megabyte), max_eden_);
}

void SizingPolicy::note_full_collection(size_t before, size_t live, const SoftOutcome& soft) {
  has_promoted_garbage_ = live < before / 8 * 7;
  live_ = live;
  since_full_ = 0;
  promoted_ = 0;
  copied_when_squeezed_ = 0;
  is_trimming_soft_references_ = soft.has_lacked_room && soft.kept_bytes > free_beside(live) / 2;
  plan_full_collection(live);
}

void SizingPolicy::note_review(size_t before, size_t live) {
  const bool has_dropped_data = live < before / 4 && before > first_old_limit;
  review_interval_ =
      live < before / 2 ? first_review_interval : std::min(2 * review_interval_, longest_review_interval);
  if (has_dropped_data) eden_ = std::min(eden_, std::max(least_eden(), align_up(live / 2, megabyte)));
}

// A cache of soft references is trimmed sooner, so that it loses less at a time.
void SizingPolicy::plan_full_collection(size_t old_used) {
  const size_t wanted = std::max({2 * old_used, first_old_limit, initial_heap_});
  old_limit_ = std::min(wanted, old_used + free_beside(old_used) / 4 * (is_trimming_soft_references_ ? 1 : 3));
}

}  // namespace vm
