#include "runtime/step_clock.hpp"

#include <utility>
#include "base/settings/options.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/thread.hpp"

namespace vm {

bool StepClock::has_two_halves() { return options().schedule.has_clock && options().trace.leaves_methods_out(); }

StepClock::StepClock(Thread& thread) : thread_(thread) { wind(); }

void StepClock::settle() { settle(uncharged_at(thread_.anchor)); }

// Deoptimisation takes back a bytecode that is to run again, so either difference may be negative.
void StepClock::settle(int64_t uncharged) {
  const int64_t exact = thread_.countdown - uncharged;
  const int64_t used = std::exchange(wound_, exact) - exact;
  if (used == 0) return;
  const int64_t steps = has_two_halves_ ? static_cast<int32_t>(used) : used;
  steps_ += steps;
  ticks_ += has_two_halves_ ? (used - steps) >> 32 : used;
  wind();
}

bool StepClock::is_between_charges() const { return uncharged_at(thread_.anchor) == 0; }

void StepClock::wind() {
  const auto room = [](uint64_t now, uint64_t alarm) {
    constexpr uint64_t longest = uint64_t{1} << 30;  // Fits in a half.
    return static_cast<int64_t>(alarm > now ? std::min(alarm - now, longest) : 0) - margin;
  };
  const int64_t ticks = room(ticks_, next_tick_alarm());
  const int64_t steps = room(steps_, grant_end_);
  const int64_t wound = has_two_halves_ ? ticks * (int64_t{1} << 32) + steps : std::min(ticks, steps);
  thread_.countdown += wound - std::exchange(wound_, wound);
}

}  // namespace vm
