#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "interp/bytecode_tracer.hpp"
#include "interp/costs/first_uses.hpp"
#include "interp/costs/gate.hpp"
#include "interp/frame_events.hpp"
#include "interp/stream.hpp"
#include "runtime/thread.hpp"

// How BytecodeTracer counts. Each thread is granted steps, which its clock counts, and it settles with the ledger when
// they run out. When threads take turns, the one that has the turn is granted all that come before the next wanted
// step. Otherwise each gets half of what is left, so grants shrink as that step comes near.
namespace vm {

// A spin lock with back-off. It is taken for every step that a closure sees, and costs one atomic instruction where a
// mutex costs two. A waiter soon sleeps, since the holder may be waiting for the reader of a trace.
class StepLock {
 public:
  void lock() {
    if (!try_lock()) [[unlikely]] {
      wait();
    }
  }
  bool try_lock() { return !is_held_.exchange(true, std::memory_order_acquire); }
  void unlock() { is_held_.store(false, std::memory_order_release); }

 private:
  [[gnu::noinline]] void wait();

  std::atomic<bool> is_held_ = false;
};

inline Frame frame_at_anchor(const Stream& stream, FrameAnchor anchor) {
  return {&stream.method(), anchor.frame, anchor.position, anchor.state};
}

class StepAccount;

// What all threads share.
struct StepLedger {
  StepLedger();

  // Stops the world, settles every account, and takes back what it can of the grants. The lock is released meanwhile.
  [[gnu::noinline]] void recall_grants(std::unique_lock<StepLock>& lock);
  void ask_closure() { wanted.store(closure->next_wanted_step(), std::memory_order_relaxed); }
  // These two are for the step that was counted last.
  bool is_wanted() const { return settled >= wanted.load(std::memory_order_relaxed); }
  void show(const Step& step) {
    if (is_wanted()) latest_shown = settled;
    closure->trace(step);
    ask_closure();
  }

  BytecodeClosure* closure = nullptr;
  BytecodeTracer::ClosureMaker make_std_closure = nullptr;
  std::unique_ptr<BytecodeClosure> std_closure;
  BytecodeTracer::Scope scope;
  BytecodeTracer::Scope opens_gate;

  TrailDetail trail_detail = TrailDetail::none;
  bool may_want_steps = false;
  bool has_choice = false;
  bool counts_runs = false;  // Then there is no trail.
  StepRuns runs;

  StepLock mutex;  // Guards the rest.
  std::vector<StepAccount*> accounts;
  StepAccount* has_turn = nullptr;   // Or had it last. No other has steps to settle.
  uint64_t settled = 0;              // Steps that have been counted.
  uint64_t granted = 0;              // Steps that threads running in parallel may yet take without a call.
  std::atomic<uint64_t> wanted = 0;  // The closure's next_wanted_step().
  std::atomic<bool> wants_next_step = false;
  uint64_t latest_shown = 0;  // The last step that the closure wanted.
  uint32_t threads = 0;
  bool is_finished = false;
  AllocationCounts allocations;
  HandedWork handed_work;
  InitializerLimits initializer_limits;
};

// One thread's share. Its functions need the ledger's lock, except that a thread may read its own gate.
class StepAccount : public Attachment {
 public:
  StepAccount(StepLedger& ledger, Thread& thread);
  ~StepAccount() override;

  // For the current thread. It needs no lock, and must not hold it.
  static StepAccount& of(Thread& thread);

  bool is_counting() const { return !is_service_ && (!is_gated_ || gate.is_counting()); }
  // After `gate` has changed, which it may only when the account has just been settled.
  void follow_gate();
  // The limit that its initialisers have gone past, or 0.
  uint64_t broken_initializer_limit() const;

  // Counts the steps that were taken, and gives their runs to the closure. The thread is the current one, or stopped.
  void settle() {
    thread_.clock.settle();
    count_taken_steps();
  }
  // The same, if the clock is settled.
  void count_taken_steps() {
    if (thread_.clock.steps() > counted_ || has_runs())
      count_new_steps(std::max(thread_.clock.steps(), counted_) - counted_);
    if (thread_.counted_allocations.objects != 0) count_new_allocations();
  }
  // Counts each run that has begun as taken, or the last up to the instruction at which the frame is anchored as
  // faulted.
  void settle_after_crash();
  // Counts the step that the thread is about to take. False if it was counted before, and deoptimisation took it back.
  bool count_single_step();
  // The same for compiled code, which has been charged for it. It settles the account.
  bool count_compiled_step();
  // Gives the closure that step, if it is chosen or wanted, and the events around it.
  void show_chosen_step(const Frame& frame, uint32_t bci, const ChosenBytecodes& chosen);
  // Gives that step to the closure as a run.
  void note_single_step(const StepRun& run);
  // Gives the closure runs of no bytecodes.
  void show_callers(std::span<const TrailEntry> callers);
  // These two follow a settling.
  void renew_grant();
  void give_grant_back();

  bool has_runs() const { return trail && !trail->is_empty(); }
  bool is_ahead_of_clock() const { return counted_ > thread_.clock.steps(); }
  const Thread& thread() const { return thread_; }

  uint32_t number = 0;  // Step::thread, or 0 until the thread's first step.
  uint64_t steps = 0;
  const Slot* stack_base;
  size_t latest_site = 0;  // Of the last step that a closure saw.
  bool has_shown_throw = false;
  std::optional<Trail> trail;
  FrameEvents events;
  Gate gate;
  FirstUses first_uses;

 private:
  void count_new_steps(uint64_t count);
  void count_new_allocations();
  void add_uncounted_steps(uint64_t count);
  void add_steps(uint64_t count);
  void set_grant(uint64_t count);

  StepLedger& ledger_;
  Thread& thread_;
  const bool takes_turns_;
  uint64_t counted_ = 0;  // Of the clock's steps, including those behind a closed gate.
  uint64_t grant_ = 0;    // Its part of the ledger's `granted`.
  bool is_service_;
  bool is_gated_;
};

}  // namespace vm
