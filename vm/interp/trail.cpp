#include "interp/trail.hpp"

#include "base/fatal.hpp"

namespace vm {
namespace {

// Each tick may begin a run, and call a method that adds a run of no bytecodes.
constexpr size_t most_trail_entries = 2 * (Trail::ticks_between_pauses + 2 * StepClock::margin);

}  // namespace

Trail::Trail(Thread& thread)
    : entries_(most_trail_entries * sizeof(TrailEntry), Usage::sparse), top_(thread.trail_top) {
  clear();
}

void Trail::add(const StepRun& run, const Slot* frame) { append({low_address(&run), low_address(frame)}); }

void Trail::append(TrailEntry entry) {
  *top() = entry;
  top_ = top() + 1;
}

uint64_t Trail::begun_steps() const {
  uint64_t begun = 0;
  for (const TrailEntry* entry = begin(); entry != top(); entry++) begun += entry->run().length;
  return begun;
}

// Shortens the last run to what has been taken of it. Returns the rest, or null.
const StepRun* Trail::cut_after(uint64_t steps) {
  const uint64_t begun = begun_steps();
  if (begun == steps) return nullptr;
  guarantee(begun > steps && begun - steps <= top()[-1].run().length, "the trail disagrees with the clock");
  const StepRun& last = top()[-1].run();
  const auto left = static_cast<uint32_t>(begun - steps);
  const StepRun& taken = StepRun::of(*last.method, last.bci, last.length - left);
  top()[-1].run_address = low_address(&taken);
  return &StepRun::of(*last.method, taken.end, left);
}

}  // namespace vm
