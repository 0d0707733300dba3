#pragma once

#include <cstdint>
#include <span>

#include "base/memory/low_memory.hpp"
#include "base/memory/memory.hpp"
#include "interp/step_run.hpp"
#include "runtime/thread.hpp"

namespace vm {

struct TrailEntry {
  const StepRun& run() const { return *from_low<StepRun>(run_address); }

  LowAddress run_address;
  // With TrailDetail::callers, the low bits of Frame::address(). Otherwise the run's length, which makes the trail
  // quick to add up.
  uint32_t frame_or_length;
};

// The runs that a thread has begun since the tracer last looked. Generated code adds each before it runs, with no test
// for room: the thread's clock pauses before that can run out.
class Trail {
 public:
  static constexpr uint64_t ticks_between_pauses = 1 << 18;

  Trail(Thread& thread, bool has_frames);
  Trail(const Trail&) = delete;
  Trail& operator=(const Trail&) = delete;

  bool is_empty() const { return top() == begin(); }
  uint64_t begun_steps() const;
  TrailEntry entry_for(const StepRun& run, LowAddress frame) const {
    return {low_address(&run), has_frames_ ? frame : run.length};
  }
  void add(const StepRun& run, LowAddress frame);

  // Gives `receive` the entries for the next `steps` steps, and removes them. The thread may be part way through the
  // last run, and then the rest of that stays.
  template <typename Receive>
  void take(uint64_t steps, Receive receive) {
    const StepRun* rest = cut_after(steps);
    const LowAddress frame = rest != nullptr ? top()[-1].frame_or_length : 0;
    if (!is_empty()) receive(std::span<const TrailEntry>(begin(), top()));
    clear();
    if (rest != nullptr) add(*rest, frame);
  }
  void clear() { top_ = begin(); }

 private:
  TrailEntry* begin() const { return reinterpret_cast<TrailEntry*>(entries_.begin()); }
  TrailEntry* top() const { return static_cast<TrailEntry*>(top_); }
  const StepRun* cut_after(uint64_t steps);

  Mapping entries_;
  void*& top_;
  const bool has_frames_;
};

}  // namespace vm
