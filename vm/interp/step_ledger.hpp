#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <vector>

#include "interp/bytecode_tracer.hpp"
#include "runtime/thread.hpp"

// How BytecodeTracer counts. An atomic add for each step would cost more than the step. So each thread is granted a
// budget of steps, which its codelets count down, and it settles with the ledger when that runs out. Grants shrink as
// the next step that the closure wants comes near.
namespace vm {

// A spin lock with back-off. It is taken for every step that a closure sees, and costs one atomic instruction where a
// mutex costs two. A waiter soon sleeps, since the holder may be at the debugger's prompt.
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

class StepAccount;

// What all threads share.
struct StepLedger {
  StepLedger();

  // Stops the world, and settles every account. The lock is released meanwhile.
  [[gnu::noinline]] void settle_all(std::unique_lock<StepLock>& lock);

  BytecodeClosure* closure = nullptr;
  BytecodeTracer::ClosureMaker make_std_closure = nullptr;
  std::unique_ptr<BytecodeClosure> std_closure;
  BytecodeTracer::Scope scope;
  BytecodeTracer::Scope opens_gate;

  StepLock mutex;  // Guards the rest.
  std::vector<StepAccount*> accounts;
  uint64_t settled = 0;  // Steps that have been counted.
  uint64_t granted = 0;  // Steps that threads may yet take without a call.
  uint64_t wanted = 0;   // The closure's next_wanted_step().
  uint32_t threads = 0;
  uint64_t first_step_of_second_thread = 0;
  bool is_finished = false;
};

// With a gate, a thread's steps count only while the frame that opened it is on the stack.
struct Gate {
  const Slot* opener = nullptr;
  bool is_paused = false;
};

// One thread's share. Its functions need the ledger's lock, except that a thread may read and change its own gate.
class StepAccount : public Attachment {
 public:
  StepAccount(StepLedger& ledger, Thread& thread);
  ~StepAccount() override;

  const Gate& gate() const { return gate_; }
  // Returns the steps that the thread has taken.
  uint64_t change_gate(Gate gate);
  bool is_counting() const { return !is_service_ && (!is_gated_ || (gate_.opener != nullptr && !gate_.is_paused)); }

  uint64_t unsettled() const {
    return grant_ - std::clamp<int64_t>(budget_.load(std::memory_order_relaxed) - 1, 0, grant_);
  }

  // Counts the steps that were taken, and gives the rest of the grant back.
  void settle() {
    if (grant_ == 0) return budget_.store(1, std::memory_order_relaxed);
    const uint64_t taken = unsettled();
    steps += taken;
    ledger_.settled += taken;
    ledger_.granted -= grant_;
    grant(0);
  }

  // The step after these calls the tracer.
  void grant(int64_t count) {
    grant_ = count;
    ledger_.granted += count;
    budget_.store(count + 1, std::memory_order_relaxed);
  }

  // Until the next settle(), steps neither count nor call the tracer.
  void stop_counting() { budget_.store(std::numeric_limits<int64_t>::max(), std::memory_order_relaxed); }

  uint32_t number = 0;  // Step::thread, or 0 until the thread's first step.
  uint64_t steps = 0;
  size_t latest_site = 0;  // Of the last step that a closure saw.

 private:
  StepLedger& ledger_;
  std::atomic_ref<int64_t> budget_;
  int64_t grant_ = 0;
  Gate gate_;
  bool is_service_;
  bool is_gated_;
};

}  // namespace vm
