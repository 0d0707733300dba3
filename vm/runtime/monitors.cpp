// A lock is one bit of the header, and an entry on its owner's lock stack. An object has a Monitor in a side table
// only while threads wait for its lock or on it; a second bit says so, and sends unlocking here.
#include "runtime/monitors.hpp"

#include <algorithm>

#include "runtime/continuations/unmounted_waits.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/recording.hpp"
#include "runtime/runtime.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

MonitorTable& monitors() { return Runtime::get().monitors; }

bool try_acquire(Handle object) {
  return (object->mark().load(std::memory_order_relaxed) & Mark::locked) == 0 &&
         (object->mark().fetch_or(Mark::locked) & Mark::locked) == 0;
}

// Most locks are held briefly, and sleeping costs microseconds.
bool spin_for_lock(const Thread& thread, Handle object) {
  const int spins = takes_turns(thread) ? 1 : 2000;
  for (int i = 0; i < spins; i++) {
    if (try_acquire(object)) return true;
  }
  return false;
}

void block_for_lock(Thread& thread, Handle object) {
  thread.blocked_on = object.ref();
  thread.blocked_count++;
  const StatusScope blocked(JavaStatus::blocked);
  vm_events().lock_contended.post(object);
  Waiter waiter{&thread};
  for (bool acquired = false;; thread.monitor_event.wait({}, WaitFor::lock)) {
    monitors().edit(object, [&](Monitor& monitor) {
      waiter.unlink();
      acquired = Monitor::try_for_lock(object);
      if (!acquired) monitor.entering.push_back(waiter);
    });
    if (acquired) break;
  }
  thread.blocked_on = Ref::null;
}

void require_lock(Handle object) {
  if (!holds_lock(Thread::current(), object.ref())) {
    throw_new(known::IllegalMonitorStateException, "current thread is not owner");
  }
}

void notify(Handle object, bool all) {
  require_lock(object);
  if ((object->mark().load() & Mark::has_monitor) == 0) return;
  monitors().edit(object, [&](Monitor& monitor) {
    for (bool more = true; more && !monitor.waiting.empty(); more = all) {
      Waiter& waiter = monitor.waiting.front();
      waiter.unlink();
      waiter.was_notified = true;
      if (waiter.thread == nullptr) {
        monitor.entering_unmounted.push_back(waiter);
        note_notified(waiter);
        continue;
      }
      waiter.thread->set_status(JavaStatus::blocked);
      note_waits_for_lock(*waiter.thread);
      monitor.entering.push_back(waiter);
      vm_events().thread_is_woken.post(*waiter.thread);
    }
  });
}

void await_notification(Waiter& waiter, Handle object, Deadline deadline) {
  Thread& thread = *waiter.thread;
  for (bool is_over = false; !is_over;) {
    const bool gives_up =
        !thread.monitor_event.wait(deadline) || thread.is_interrupted() || recorded(thread.has_poll_actions());
    monitors().edit(object, [&](Monitor& /*monitor*/) {
      is_over = gives_up || waiter.was_notified;
      if (is_over) waiter.unlink();
    });
  }
}

}  // namespace

void release_lock(Handle object) {
  if ((object->mark().fetch_and(~Mark::locked) & Mark::has_monitor) != 0) wake_one_entering(object);
}

// It wakes one of each kind, since the threads that block here may be all the carriers that a virtual thread has.
void wake_one_entering(Handle object) {
  monitors().edit(object, [](Monitor& monitor) {
    // A suspended thread will try again, but not yet.
    for (bool will_try = false; !will_try && !monitor.entering.empty(); monitor.entering.pop_front()) {
      will_try = !monitor.entering.front().thread->is_suspended();
      monitor.entering.front().thread->monitor_event.signal();
    }
    if (monitor.entering_unmounted.empty()) return;
    hand_to_unblocker(monitor.entering_unmounted.front());
    monitor.entering_unmounted.pop_front();
  });
}

bool holds_lock(const Thread& thread, Ref object) {
  return object != thread.blocked_on &&
         std::ranges::any_of(thread.locks(), [&](const LockEntry& entry) { return entry.object == object; });
}

void lock_object(Handle object, uint32_t flags, const void* resume_code) {
  Thread& thread = Thread::current();
  if (thread.locks_top == thread.locks_end) thread.grow_lock_stack();
  bool has_waited = false;
  if (!try_acquire(object)) {
    if (holds_lock(thread, object.ref())) {
      flags |= LockEntry::recursive;
    } else if (!spin_for_lock(thread, object)) {
      if (resume_code != nullptr) leave_for_lock(thread, object, flags, resume_code);
      block_for_lock(thread, object);
      has_waited = true;
    }
  }
  *thread.locks_top++ = {object.ref(), flags};
  if (has_waited) vm_events().contended_lock_taken.post(object);
}

void unlock_entry(LockEntry* entry) {
  Thread& thread = Thread::current();
  const LockEntry removed = *entry;
  thread.locks_top = std::copy(entry + 1, thread.locks_top, entry);
  if ((removed.flags & LockEntry::recursive) != 0) return;
  LockEntry* heir =
      std::find_if(entry, thread.locks_top, [&](LockEntry later) { return later.object == removed.object; });
  if (heir != thread.locks_top) {
    heir->flags &= ~LockEntry::recursive;
  } else {
    release_lock(Handle::of_cell(&removed.object));
  }
}

LockEntry* latest_lock_of(const Thread& thread, const Slot* frame, LockEntry* above) {
  for (LockEntry* entry = above != nullptr ? above : thread.locks_top; entry-- != thread.locks_begin;) {
    if (entry->holder() != LockEntry::no_frame) return entry->holder() == low_address(frame) ? entry : nullptr;
  }
  return nullptr;
}

bool try_unlock_object(Handle object) {
  const Thread& thread = Thread::current();
  for (LockEntry* entry = thread.locks_top; entry-- != thread.locks_begin;) {
    if (entry->object != object.ref()) continue;
    unlock_entry(entry);
    return true;
  }
  return false;
}

void unlock_object(Handle object) {
  if (!try_unlock_object(object)) throw_new(known::IllegalMonitorStateException, "current thread is not owner");
}

void wait_on_object(Handle object, int64_t milliseconds, bool may_unmount) {
  if (milliseconds < 0) throw_new(known::IllegalArgumentException, "timeout value is negative");
  require_lock(object);
  Thread& thread = Thread::current();
  vm_events().object_wait_begins.post(object, milliseconds);
  if (thread.take_interrupt()) {
    vm_events().object_wait_ends.post(object, false);
    throw_new(known::InterruptedException);
  }
  if (may_unmount) leave_to_wait(thread, object, milliseconds);
  const Deadline deadline = milliseconds == 0 ? Deadline() : deadline_after(milliseconds, std::chrono::milliseconds(1));

  thread.blocked_on = object.ref();
  thread.waited_count++;
  Waiter waiter{&thread};
  monitors().edit(object, [&](Monitor& monitor) { monitor.waiting.push_back(waiter); });
  {
    const StatusScope waiting(milliseconds == 0 ? JavaStatus::waiting : JavaStatus::timed_waiting);
    release_lock(object);
    await_notification(waiter, object, deadline);
    if (!spin_for_lock(thread, object)) block_for_lock(thread, object);
  }
  thread.blocked_on = Ref::null;
  end_object_wait(thread, object, waiter.was_notified);
}

void end_object_wait(const Thread& thread, Handle object, bool was_notified) {
  vm_events().wait_ends.post();
  vm_events().object_wait_ends.post(object, !was_notified && !thread.is_interrupted());
  // A thread that was also notified returns normally, so that the notification is not lost.
  if (!was_notified && thread.take_interrupt()) throw_new(known::InterruptedException);
}

void notify_one(Handle object) { notify(object, false); }

void notify_all(Handle object) { notify(object, true); }

}  // namespace vm
