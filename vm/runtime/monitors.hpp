#pragma once

#include <cstdint>

#include "object/handle.hpp"
#include "runtime/thread.hpp"

namespace vm {

// `object` is not null. Those that need its lock throw IllegalMonitorStateException without it.
// `flags` are a LockEntry's. Generated code gives the address that its call returns to. A virtual thread may then leave
// its carrier, and go on there with the lock.
void lock_object(Handle object, uint32_t flags = LockEntry::no_frame, const void* resume_code = nullptr);
void unlock_object(Handle object);
// The same without the exception: false if the lock was not held.
bool try_unlock_object(Handle object);
// `entry` is on the current thread's lock stack.
void unlock_entry(LockEntry* entry);
// Only clears the lock in the header, and wakes a thread that wants it.
void release_lock(Handle object);
// For an object whose lock has just been released while it had a monitor.
void wake_one_entering(Handle object);
// Object.wait, with its checks of the time and of interruption. 0 is no limit. With `may_unmount`, the caller is
// that native itself, and a virtual thread may return from it on another carrier.
void wait_on_object(Handle object, int64_t milliseconds, bool may_unmount = false);
// Its end, once the thread has the lock again.
void end_object_wait(const Thread& thread, Handle object, bool was_notified);
void notify_one(Handle object);
void notify_all(Handle object);

// `thread` is the current one, or stopped.
bool holds_lock(const Thread& thread, Ref object);
// The latest lock of the thread's top frame, below `above` if that is given. Null if there is none.
LockEntry* latest_lock_of(const Thread& thread, const Slot* frame, LockEntry* above = nullptr);

// `synchronized` in C++.
class ObjectLock {
 public:
  explicit ObjectLock(Handle object) : object_(object) { lock_object(object); }
  ObjectLock(const ObjectLock&) = delete;
  ObjectLock& operator=(const ObjectLock&) = delete;
  ~ObjectLock() { try_unlock_object(object_); }

 private:
  Handle object_;
};

}  // namespace vm
