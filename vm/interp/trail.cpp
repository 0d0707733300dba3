#include "interp/trail.hpp"

#include <functional>
#include <numeric>

#include "base/fatal.hpp"

namespace vm {
namespace {

// Each tick may begin a run, and call a method that adds a run of no bytecodes.
constexpr size_t most_trail_entries = 2 * (Trail::ticks_between_pauses + 2 * StepClock::margin);

}  // namespace

Trail::Trail(Thread& thread, bool has_frames)
    : entries_(most_trail_entries * sizeof(TrailEntry), Usage::sparse),
      top_(thread.trail_top),
      has_frames_(has_frames) {
  clear();
}

void Trail::add(const StepRun& run, LowAddress frame) {
  *top() = entry_for(run, frame);
  top_ = top() + 1;
}

uint64_t Trail::begun_steps() const {
  const auto add_up = [this](auto length_of) {
    return std::transform_reduce(begin(), top(), uint64_t{0}, std::plus(), length_of);
  };
  if (has_frames_) return add_up([](TrailEntry entry) { return entry.run().length; });
  return add_up([](TrailEntry entry) { return entry.frame_or_length; });
}

// Shortens the last run to what has been taken of it. Returns the rest, or null.
const StepRun* Trail::cut_after(uint64_t steps) {
  const uint64_t begun = begun_steps();
  if (begun == steps) return nullptr;
  guarantee(begun > steps && begun - steps <= top()[-1].run().length, "the trail disagrees with the clock");
  const StepRun& last = top()[-1].run();
  const auto left = static_cast<uint32_t>(begun - steps);
  const StepRun& taken = StepRun::of(*last.method, last.bci, last.length - left);
  top()[-1] = entry_for(taken, top()[-1].frame_or_length);
  return &StepRun::of(*last.method, taken.end, left);
}

}  // namespace vm
