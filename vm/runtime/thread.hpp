#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/memory/memory.hpp"
#include "heap/heap.hpp"
#include "object/attachment.hpp"
#include "object/value.hpp"
#include "runtime/asymmetric_fence.hpp"
#include "runtime/event.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/step_clock.hpp"
#include "runtime/wait_time.hpp"

namespace vm {

struct ContinuationEntry;

// How far the top frame had come when generated code called the runtime.
enum class FrameState : uint32_t {
  none,         // There is no Java frame.
  instruction,  // About to run the instruction at `position`.
  faulted,      // That instruction has thrown, so its operand stack is dead.
  label,        // A branch to `position` has just been taken.
  calling,      // Never on top: `position` is where the call returns to.
  entering,     // `position` is a Method that has not started. The frame is only its arguments.
  native,       // The same, while its C++ or C body runs.
  compiled,     // `frame` is the slot on the native stack that holds the address at which compiled code goes on.
};

constexpr bool is_in_stream(FrameState state) {
  return state >= FrameState::instruction && state <= FrameState::calling;
}

struct FrameAnchor {
  LowAddress position = 0;
  FrameState state = FrameState::none;
  Slot* frame = nullptr;
};

// Pushed by each call from C++ into Java.
struct EntryRecord {
  FrameAnchor anchor;  // The Java frames that were on top before.
  const EntryRecord* previous;
};

// A thread holds a lock exactly while the object is on its lock stack.
struct LockEntry {
  static constexpr uint32_t recursive = 1;   // An entry below holds the same object.
  static constexpr uint32_t no_frame = 2;    // The holder of a lock that C++ or JNI took. No frame has that address.
  static constexpr uint32_t for_method = 4;  // Taken on entry to a synchronized method.
  static constexpr uint32_t frame_mask = ~(recursive | for_method);

  // The low bits of a frame's address, which tell it from the thread's others since a Java stack is under 4 GB.
  LowAddress holder() const { return flags & frame_mask; }
  void set_holder(const Slot* frame) { flags = (flags & ~frame_mask) | low_address(frame); }

  Ref object = Ref::null;
  uint32_t flags = no_frame;  // With the holder.
};

// What the probes of interp/costs/probes.hpp test before they call the runtime.
struct ProbeWords {
  uintptr_t watched_frame = 0;  // A return or a catch is wanted in a frame at or below this.
  uint32_t wants_misses = 0;
  uint32_t wants_callbacks = 0;
};

// See interp/costs/allocations.hpp.
struct AllocationCounts {
  uint64_t objects = 0;
  uint64_t bytes = 0;
};

// The part of a Thread that generated code reads and writes.
struct ThreadContext {
  // A frame at or above this calls the runtime: the end of the Java stack, or 0 to ask for a safepoint.
  std::atomic<uintptr_t> frame_limit = 0;
  // Compiled code calls the runtime if it is entered with the stack pointer below this, which is armed with that.
  std::atomic<uintptr_t> native_stack_limit = 0;
  AllocationBuffer allocation;
  FrameAnchor anchor;
  Ref pending_exception = Ref::null;
  Ref current_object = Ref::null;  // Thread.currentThread(), which the library changes on a carrier.
  // An entry with a null object lies below the first.
  LockEntry* locks_begin = nullptr;
  LockEntry* locks_top = nullptr;
  LockEntry* locks_end = nullptr;
  int32_t misses_until_guess = 0;  // Calls that find another entry than they remember, until one notes it.
  int64_t countdown = 0;           // The StepClock's. Compiled code keeps it in a register.
  void* trail_top = nullptr;       // Where the next entry of the tracer's Trail goes.
  int64_t run_weight = 0;          // What it adds to a StepRun's count: 1, or 0 if its steps do not count.
  // With a clock, compiled code is not entered in a frame at or above this, since what it inlines might overflow.
  uintptr_t compiled_frame_limit = 0;
  // The thread's table in DispatchCounts.
  void* dispatch_counts = nullptr;
  ProbeWords probes;
  AllocationCounts counted_allocations;
};

// The values of Thread.threadStatus.
enum class JavaStatus : int32_t {
  runnable = 0x5,
  sleeping = 0xe1,
  waiting = 0x191,
  timed_waiting = 0x1a1,
  parked = 0x291,
  timed_parked = 0x2a1,
  blocked = 0x401,
  terminated = 0x2,
};

// A thread is either *running*, and then may touch the heap and must reach a safepoint soon, or *safe*, and then
// must not touch it. So a mutex that running threads take is never held across an allocation, a call into Java,
// or a change between the two.
class Thread : public ThreadContext {
 public:
  // What an operating-system thread needs beyond -Xss.
  static constexpr size_t native_stack_reserve = 512 * kilobyte;

  // Listed at once, and safe. `stack_size` is -Xss or the Thread's own wish. Throws std::bad_alloc.
  static Thread* create(size_t stack_size);
  // The same for one that runs no Java code, and so changes no other's identity hashes.
  static Thread* create_for_vm();
  // Runs `body` on a new thread of the system, and gives it such a Thread to attach. False if the system has none.
  static bool start_for_vm(size_t native_stack_size, void* (*body)(void* thread));
  // For a replay, whose stacks overflow only where the recording says.
  static size_t roomy_stack_size(size_t recorded);
  // Makes this the calling operating-system thread's, and running.
  void attach();
  // By the thread itself, running; or by its running creator if it was never attached. Releases the locks it holds.
  static void destroy(Thread* thread);

  static Thread& current() { return *current_; }
  static Thread* current_or_null() { return current_; }
  // By a running thread. No thread is destroyed meanwhile, so `visit` must not allocate, block or call Java.
  static void for_each(const std::function<void(Thread&)>& visit);
  // The same, for the one whose java.lang.Thread has it in `eetop`, if any.
  static void with_thread_of(Handle thread_object, const std::function<void(Thread&)>& visit);

  Handle java_object() const { return Handle(object); }
  void set_object(Ref thread_object) { object = current_object = thread_object; }
  // The java.lang.Thread whose frames are on top.
  Ref acting_object() const { return mounted != Ref::null ? mounted : object; }
  void set_status(JavaStatus status) const;

  void become_safe() { is_running_.store(false, std::memory_order_release); }
  void become_running() {
    note_frames_change();
    AsymmetricFence::set_before_loads(is_running_);
    if (frame_limit.load() == 0) [[unlikely]] {
      wait_for_safepoint();
    }
  }
  bool is_running() const { return is_running_.load(); }
  // For long loops in C++.
  void poll() {
    if (frame_limit.load(std::memory_order_relaxed) == 0) wait_for_safepoint();
  }
  // Runs `action` on this thread when it next polls in Java code, where it may throw. By any running thread.
  void run_at_next_poll(std::function<void()> action);
  bool has_poll_actions() const { return has_poll_actions_; }
  void run_poll_actions();

  // Wakes the thread from sleep, wait and park, once Java has set `interrupted`.
  void wake_for_interrupt();
  bool is_interrupted() const;
  bool take_interrupt() const;  // Clears it.

  // For an agent, while the world is stopped. Each call of an observed thread reaches the runtime.
  void set_observed(bool is_observed);
  bool is_observed() const { return is_observed_; }
  // A suspended thread stays safe. Another thread is suspended while the world is stopped, and the current one must
  // poll.
  void set_suspended(bool is_suspended);
  bool is_suspended() const { return is_suspended_; }

  // For a replay. While it is set, the next method that has bytecode overflows the stack as it is entered.
  void set_must_overflow(bool must);
  bool must_overflow() const { return must_overflow_; }

  int32_t next_identity_hash();
  uint32_t identity_hash_state() const { return hash_state_; }
  void restart_identity_hashes(uint32_t seed) { hash_state_ = seed; }  // It is not 0.
  Slot* stack_begin() const { return reinterpret_cast<Slot*>(java_stack_.begin()); }
  uintptr_t stack_limit() const;
  uintptr_t native_limit() const { return native_limit_; }
  bool is_native_stack_low(size_t allowance = 0) const {
    return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) + allowance < native_limit_;
  }
  // Oldest first. While the thread waits on an object, that one's entries stay, though it does not hold the lock.
  std::span<LockEntry> locks() const { return {locks_begin, locks_top}; }
  void grow_lock_stack();
  // A young collection leaves out the frames, handles and locks of a thread that has not run since they were all found
  // to be old. True if compiled frames were among those.
  bool visit_roots(RootVisitor& visitor);
  // For another thread that writes to them, or wants them visited.
  void note_frames_change() const { holds_only_old_.store(false, std::memory_order_relaxed); }

  // A frame of at most this many bytes needs no check of its own beyond that of its start.
  static constexpr size_t unchecked_frame_size = 4 * kilobyte;
  // The frames that one compiled frame stands for take at most this many bytes of the Java stack.
  static constexpr size_t largest_inlined_frames = 2 * unchecked_frame_size;
  // Past the limit of each stack: see runtime/reserved_stack.hpp.
  static constexpr size_t reserved_stack = 16 * kilobyte;

  HandleArea handles;
  StepClock clock{*this};
  Ref object = Ref::null;  // The java.lang.Thread. It is a carrier's own.
  const EntryRecord* entry_record = nullptr;
  ContinuationEntry* continuation = nullptr;  // The innermost that it is running.
  // The virtual thread whose frames it has, and the continuation that they begin with.
  Ref mounted = Ref::null;
  const ContinuationEntry* mount = nullptr;
  pthread_t os_thread{};
  Event monitor_event;
  Event park_event;
  Event sleep_event;
  Ref blocked_on = Ref::null;  // The object whose lock it wants, or on which it waits.
  uint64_t blocked_count = 0;
  uint64_t waited_count = 0;
  WaitTime blocked_time;
  WaitTime waited_time;
  std::atomic<uint32_t> critical_depth = 0;  // See critical_regions.hpp.
  // It does not lend its turn to native code. A recording allows that only where it can log the loss.
  bool keeps_turn = false;
  // For a replay. While it is set, it is asked about each object's class and length.
  std::function<bool(const Klass&, int32_t)> is_allocation_doomed;
  AttachmentSlot recording;   // The recorder's, or the replayer's.
  AttachmentSlot jni;         // The JDK layer's.
  AttachmentSlot turn;        // The scheduler's.
  AttachmentSlot trace_data;  // The tracer's.
  AttachmentSlot debug_data;  // The debugger's.
  AttachmentSlot agent_data;  // JVMTI's.
  bool is_diverted = false;   // The pending exception is none: see interp/frame_moves.hpp.

 private:
  friend class Safepoint;

  explicit Thread(size_t stack_size);
  ~Thread() = default;
  static Thread* enlist(Thread* thread, bool runs_java);
  void arm_poll(bool is_armed);  // Under the list's mutex.
  void arm_poll_again();
  void wait_for_safepoint();

  static inline thread_local Thread* current_ = nullptr;
  Mapping java_stack_;
  uintptr_t native_limit_ = 0;
  std::atomic<bool> is_running_ = false;
  mutable std::atomic<bool> holds_only_old_ = false;
  bool had_compiled_frames_ = false;
  std::vector<LockEntry> lock_storage_;
  std::vector<std::function<void()>> poll_actions_;
  std::atomic<bool> has_poll_actions_ = false;
  uint32_t hash_state_ = 1;
  bool must_overflow_ = false;
  bool is_observed_ = false;
  std::atomic<bool> is_suspended_ = false;
};

// Lets safepoints pass while the thread blocks or runs native code.
class SafeRegion {
 public:
  explicit SafeRegion(Thread& thread = Thread::current()) : thread_(thread) { thread_.become_safe(); }
  SafeRegion(const SafeRegion&) = delete;
  SafeRegion& operator=(const SafeRegion&) = delete;
  ~SafeRegion() { thread_.become_running(); }

 private:
  Thread& thread_;
};

// Shows a status in the current thread's Thread.getState() for a while.
class StatusScope {
 public:
  explicit StatusScope(JavaStatus status);
  StatusScope(const StatusScope&) = delete;
  StatusScope& operator=(const StatusScope&) = delete;
  ~StatusScope() {
    time_.end();
    Thread::current().set_status(JavaStatus::runnable);
  }

 private:
  WaitTime& time_;
};

}  // namespace vm
