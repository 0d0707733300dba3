#pragma once

#include <cstdint>
#include <deque>

#include "runtime/turns/turn.hpp"

namespace vm {

// The threads that could have the turn.
struct Rivals {
  const std::deque<Turn*>& ready;  // The one that has been so longest comes first.
  const Timers& timers;
  TimePoint now;
  bool may_skip_time;  // No thread is blocked in native code.
};

// Takes TurnOrder's decisions in its place, in a run with --clock=steps. Service threads still go first, unasked.
//
// It is called under the scheduler's lock. It may choose a thread that has a timer, and the time then skips to that.
class TurnGuide {
 public:
  enum class Occasion { switch_point, yield, slice_end };

  // On any thread. Nobody has the turn, and one is ready.
  virtual Turn& choose_next(const Rivals& rivals) = 0;
  // On the thread that has the turn. Null lets it go on.
  virtual Turn* choose_successor(Turn& holder, Occasion occasion, const Rivals& rivals) = 0;
  // On that thread too, as its turn begins and after each slice. In ticks.
  virtual uint64_t next_slice(Turn& holder) = 0;

 protected:
  ~TurnGuide() = default;
};

}  // namespace vm
