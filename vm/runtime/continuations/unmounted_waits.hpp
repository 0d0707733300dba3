#pragma once

#include <cstdint>

#include "runtime/monitor_table.hpp"
#include "runtime/thread.hpp"

// Where the release allows it, a virtual thread that wants a lock or waits on an object leaves its carrier. Its frozen
// lock stack already has the entry, and whichever carrier resumes it takes the lock first. The library's *unblocker*
// thread schedules those that should try again.
namespace vm {

// Each of these two returns only if the thread cannot leave, and must block its carrier.
// `resume_code` is where the generated code goes on once the lock is held.
void leave_for_lock(Thread& thread, Handle object, uint32_t flags, const void* resume_code);
void leave_to_wait(Thread& thread, Handle object, int64_t milliseconds);

// Before the frames are thawed. If this is false, the thread is blocked again.
bool take_lock_or_queue(Waiter& waiter);
// After that. Frees the waiter, and throws what Object.wait would.
void end_unmounted_wait(Thread& thread, Waiter* waiter);

// These two need the lock of the MonitorTable.
void note_notified(const Waiter& waiter);
void hand_to_unblocker(const Waiter& waiter);
// For the unblocker. Waits until there are some, and returns the first. The others follow through `next`.
Handle take_threads_to_unblock();

}  // namespace vm
