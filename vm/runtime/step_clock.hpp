#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace vm {

class Thread;

// One thread's clock, in a run that has one. It *ticks* once for each bytecode, and counts as *steps* those of the
// methods in the trace's scope. No option and no tier changes the ticks, so threads are switched by them.
//
// Generated code only *charges* the thread's countdown, for many bytecodes at a time. That goes negative while an alarm
// is still `margin` bytecodes away. The thread then leaves for a traced stream, which calls the runtime at each one.
//
// If the scope is everything, the countdown is one number. Otherwise its high half is for ticks and its low half for
// steps, so that one subtraction charges both.
//
// The functions are for the thread itself, in the runtime, or for one that is stopped or has not started.
class StepClock {
 public:
  // Generated code never runs more bytecodes than this after a test of the countdown.
  static constexpr int64_t margin = 256;
  static constexpr uint64_t never = std::numeric_limits<uint64_t>::max();

  static bool has_two_halves();
  // What one bytecode takes from the countdown.
  static int64_t charge_for(bool is_in_scope) {
    return has_two_halves() ? (int64_t{1} << 32) + (is_in_scope ? 1 : 0) : 1;
  }

  explicit StepClock(Thread& thread);

  // Brings ticks() and steps() up to date. They then include the bytecode that has called the runtime.
  void settle();
  // The same, for a caller that knows what the top frame owes.
  void settle(int64_t uncharged);
  uint64_t ticks() const { return ticks_; }
  uint64_t steps() const { return steps_; }
  bool leaves_methods_out() const { return has_two_halves_; }

  // Each lets that many bytecodes run, counted from the last settle(), and sends the next one to the runtime. The
  // thread may be part way through what it has been charged for, so fewer than `margin` is exact only if
  // is_between_charges(). At the first the scheduler is called, at the second the recorder or the replayer, at the
  // third the debugger, and at the other two the tracer.
  void end_slice_after(uint64_t ticks) { set(slice_end_, ticks_, ticks); }
  void mark_after(uint64_t ticks) { set(mark_, ticks_, ticks); }
  void look_after(uint64_t ticks) { set(look_, ticks_, ticks); }
  void pause_after(uint64_t ticks) { set(pause_, ticks_, ticks); }
  void grant_steps(uint64_t steps) { set(grant_end_, steps_, steps); }

  // Whether generated code would leave for a traced stream, if it tested the countdown now.
  bool is_near_alarm(bool is_in_scope) const { return wound_ < 0 || (is_in_scope && static_cast<int32_t>(wound_) < 0); }
  // Whether the countdown is tested before the next bytecode, as it is after a call, a lock or a single step.
  bool is_between_charges() const;

  // For a single step, which calls settle() first.
  bool has_slice_ended() const { return ticks_ >= slice_end_; }
  bool is_mark_due() const { return ticks_ >= mark_; }
  bool is_look_due() const { return ticks_ >= look_; }
  bool is_pause_due() const { return ticks_ >= pause_; }
  bool has_grant_ended() const { return steps_ >= grant_end_; }
  // Whether every alarm is far enough away for it to be worth leaving the traced stream.
  bool has_room(bool is_in_scope) const {
    return next_tick_alarm() > ticks_ + 2 * margin && (!is_in_scope || grant_end_ > steps_ + 2 * margin);
  }
  void count_single_step(bool is_in_scope) {
    ticks_++;
    steps_ += is_in_scope ? 1 : 0;
    wind();
  }

 private:
  void set(uint64_t& alarm, uint64_t now, uint64_t distance) {
    alarm = now + std::min(distance, never - now);
    wind();
  }
  uint64_t next_tick_alarm() const { return std::min({slice_end_, mark_, look_, pause_}); }
  void wind();

  Thread& thread_;
  const bool has_two_halves_ = has_two_halves();
  uint64_t ticks_ = 0;
  uint64_t steps_ = 0;
  int64_t wound_ = 0;  // What the countdown would be if it had been charged for exactly those.
  uint64_t slice_end_ = never;
  uint64_t mark_ = never;
  uint64_t look_ = never;
  uint64_t pause_ = 0;
  uint64_t grant_end_ = 0;
};

}  // namespace vm
