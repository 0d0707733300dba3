#pragma once

#include <chrono>
#include <functional>

#include "runtime/program_time.hpp"
#include "runtime/thread.hpp"

// In a run whose threads take turns, one Java thread runs at a time. docs/repeating.md has the rules, and
// runtime/turns/ the parts. A SafeRegion keeps the turn, so it must not wait for another Java thread.
//
// Unless it says otherwise, a function here is for the thread that has the turn, running, with its frame anchored.
namespace vm {

// False for the VM's own threads, and for all in a run that leaves them to the operating system.
inline bool takes_turns(const Thread& thread) { return thread.turn.find<Attachment>() != nullptr; }
bool current_thread_takes_turns();

// For the single step at which the thread's slice has ended. It may throw what Thread.stop has sent.
void end_time_slice(Thread& thread);
// Lets another thread run, if one is ready.
void yield_turn();
// Lets the service threads that are ready run until they rest.
void yield_to_service_threads();

// Gives the turn up until wake_waiters() names `cause`, which is any address, or until the deadline.
void wait_without_turn(const void* cause, Deadline deadline = {}, WaitFor reason = WaitFor::event);
void wake_waiters(const void* cause);
// The thread has been notified, and waits for the lock from now on.
void note_waits_for_lock(Thread& thread);

// Gives the turn up while `wait` runs, safe. When it comes back is not repeatable.
void wait_outside_turns(const std::function<void()>& wait);
// For a thread in native code that has nothing to do until the next signal. It does not keep time from skipping.
void rest_until_signal();
// By any thread. From now on, a slow reader of the program's output does not hold the other threads up.
void stop_waiting_for_output();
// No other thread gets the turn again.
void end_all_turns();

// With --clock=steps, moves the time on by that much.
void pass_time(std::chrono::nanoseconds duration);

// Around native code, in place of become_safe() and become_running(). The thread keeps the turn unless it blocks there.
void lend_turn(Thread& thread);
void reclaim_turn(Thread& thread);
inline bool lends_turn(const Thread& thread) { return takes_turns(thread) && !thread.keeps_turn; }
inline void enter_native(Thread& thread) { lends_turn(thread) ? lend_turn(thread) : thread.become_safe(); }
inline void leave_native(Thread& thread) { lends_turn(thread) ? reclaim_turn(thread) : thread.become_running(); }
// Says whether the native code that the thread runs from now on is the JDK's, which never spins. Returns the last word.
bool note_native_is_jdks(Thread& thread, bool is_jdks);

}  // namespace vm
