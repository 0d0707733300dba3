#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace vm::explore {

// It comes from who started the thread, and as which of its threads. So it is the same under other schedules.
using ThreadId = uint32_t;

// What one thread runs between two switches.
struct Stint {
  enum class End : uint32_t {
    leaves,  // It waits, ends or spins, or has kept another thread waiting for too long.
    yields,
    is_preempted,
  };

  bool operator==(const Stint&) const = default;

  ThreadId thread;
  End end = End::leaves;
  uint32_t progress = 0;  // Unless it leaves: the number of the switch point at which it stops, among the thread's.
  uint32_t place = 0;     // If it is preempted: that of the PlaceVisit.
};

using Schedule = std::vector<Stint>;

inline size_t preemptions_in(const Schedule& schedule) {
  return std::ranges::count(schedule, Stint::End::is_preempted, &Stint::end);
}

}  // namespace vm::explore
