#pragma once

#include <chrono>
#include <functional>

#include "runtime/event.hpp"
#include "runtime/thread.hpp"
#include "runtime/turns/turn.hpp"

namespace vm {

// Hands the turn from thread to thread. scheduler.hpp describes most of the functions. Turns decides who is next, and a
// replay only reads it, so it has no use for those that have a body here.
class TurnKeeper {
 public:
  virtual ~TurnKeeper() = default;

  static Turn& of(const Thread& thread) { return *thread.turn.find<Turn>(); }

  // A new thread. If a Java thread has made it, it is ready from now on, however late its first instruction runs.
  virtual void add(Thread& thread, bool is_started_by_java) = 0;
  // By that thread, safe. Returns with the turn, running.
  virtual void attach(Turn& turn) = 0;
  // Runs `destroy`, which frees the Turn, and hands the turn on if it was that thread's.
  virtual void remove(Turn& turn, const std::function<void()>& destroy) = 0;
  virtual void end_slice(Turn& turn) = 0;
  virtual void yield(Turn& turn) = 0;
  virtual void yield_to_services(Turn& turn) = 0;
  virtual void wait(Turn& turn, const void* cause, Deadline deadline, WaitFor reason) = 0;
  virtual void end_all() = 0;

  virtual void make_service(Turn& /*turn*/) {}
  virtual void wake(const void* /*cause*/) {}
  virtual void note_waits_for_lock(Turn& /*turn*/) {}
  virtual void lend(Turn& /*turn*/) {}
  virtual void reclaim(Turn& /*turn*/) {}
  // By a thread that has lent its turn.
  virtual void step_outside(Turn& /*turn*/, Turn::State /*state*/) {}
  virtual void stop_waiting_for_output() {}
  // The time of --clock=steps.
  virtual TimePoint time() { return first_tick_time; }
  virtual void pass_time(std::chrono::nanoseconds /*duration*/) {}
};

}  // namespace vm
