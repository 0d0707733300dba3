#include "runtime/scheduler.hpp"

#include <sched.h>

#include <utility>

#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "runtime/frames.hpp"
#include "runtime/runtime.hpp"
#include "runtime/turns/turn_keeper.hpp"

namespace vm {
namespace {

TurnKeeper& turns() { return *Runtime::get().turns; }

Turn& own_turn() { return TurnKeeper::of(Thread::current()); }

bool runs_only_library_code() {
  for (FrameIterator frame; !frame.done(); frame.next()) {
    if (!frame->method->holder()->is_from_jdk()) return false;
  }
  return true;
}

bool is_idle_carrier() {
  const Thread& thread = Thread::current();
  return thread.current_object == thread.object && is_carrier_object(Handle::of_cell(&thread.object));
}

void offer_turn(Leaving reason, void (TurnKeeper::*offer)(Turn&)) {
  vm_events().turn_ends.post(reason);
  (turns().*offer)(own_turn());
  vm_events().turn_ends.post(Leaving::stays);
}

}  // namespace

bool current_thread_takes_turns() { return Thread::current_or_null() != nullptr && takes_turns(Thread::current()); }

void end_time_slice(Thread& thread) {
  if (!takes_turns(thread)) return thread.clock.end_slice_after(StepClock::never);
  offer_turn(Leaving::is_preempted, &TurnKeeper::end_slice);
  thread.run_poll_actions();
}

void yield_turn() {
  if (current_thread_takes_turns()) return offer_turn(Leaving::yields, &TurnKeeper::yield);
  const SafeRegion safe;
  sched_yield();
}

void yield_to_service_threads() {
  if (current_thread_takes_turns()) offer_turn(Leaving::yields, &TurnKeeper::yield_to_services);
}

// An idle cleaner wakes each minute, and finds nothing to do. That would hide every deadlock, and never let time stop.
// An idle carrier would put the report off until it ended.
void wait_without_turn(const void* cause, Deadline deadline, WaitFor reason) {
  Turn& turn = own_turn();
  if (deadline && (turn.is_service || is_idle_carrier()) && runs_only_library_code()) deadline.reset();
  vm_events().turn_ends.post(Leaving::waits);
  turns().wait(turn, cause, deadline, reason);
}

void wake_waiters(const void* cause) {
  if (Runtime::get().turns != nullptr) turns().wake(cause);
}

void note_waits_for_lock(Thread& thread) {
  if (takes_turns(thread)) turns().note_waits_for_lock(TurnKeeper::of(thread));
}

void wait_outside_turns(const std::function<void()>& wait) {
  Thread& thread = Thread::current();
  enter_native(thread);
  if (lends_turn(thread)) turns().step_outside(own_turn(), Turn::State::outside);
  wait();
  leave_native(thread);
}

void rest_until_signal() {
  if (current_thread_takes_turns() && lends_turn(Thread::current()))
    turns().step_outside(own_turn(), Turn::State::resting);
}

void stop_waiting_for_output() {
  if (Runtime::get().turns != nullptr) turns().stop_waiting_for_output();
}

void end_all_turns() { turns().end_all(); }

TimePoint program_time() {
  return options().schedule.time_follows_ticks ? turns().time() : std::chrono::steady_clock::now();
}

void pass_time(std::chrono::nanoseconds duration) { turns().pass_time(duration); }

void lend_turn(Thread& thread) { turns().lend(TurnKeeper::of(thread)); }

void reclaim_turn(Thread& thread) { turns().reclaim(TurnKeeper::of(thread)); }

bool note_native_is_jdks(Thread& thread, bool is_jdks) {
  return std::exchange(TurnKeeper::of(thread).is_in_jdk_native, is_jdks);
}

}  // namespace vm
