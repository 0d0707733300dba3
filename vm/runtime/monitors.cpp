// A lock is one bit of the header, and an entry on its owner's lock stack. An object has a Monitor in a side table
// only while threads wait for its lock or on it; a second bit says so, and sends unlocking here.
#include "runtime/monitors.hpp"

#include <algorithm>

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

// True if the thread had to wait.
bool acquire(Thread& thread, Handle object) {
  // Most locks are held briefly, and sleeping costs microseconds.
  const int spins = takes_turns(thread) ? 1 : 2000;
  for (int i = 0; i < spins; i++) {
    if (try_acquire(object)) return false;
  }
  thread.blocked_on = object.ref();
  thread.blocked_count++;
  const StatusScope blocked(JavaStatus::blocked);
  vm_events().lock_contended.post(object);
  for (bool acquired = false;; thread.monitor_event.wait({}, WaitFor::lock)) {
    monitors().edit(object, [&](Monitor& monitor) {
      std::erase(monitor.entering, &thread);
      // The monitor bit is set by now. So if this attempt fails, the owner will wake a waiter when it unlocks.
      acquired = (object->mark().fetch_or(Mark::locked) & Mark::locked) == 0;
      if (!acquired) monitor.entering.push_back(&thread);
    });
    if (acquired) break;
  }
  thread.blocked_on = Ref::null;
  return true;
}

void release(Handle object) {
  if ((object->mark().fetch_and(~Mark::locked) & Mark::has_monitor) != 0) wake_one_entering(object);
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
      monitor.waiting.front()->set_status(JavaStatus::blocked);
      note_waits_for_lock(*monitor.waiting.front());
      monitor.entering.push_back(monitor.waiting.front());
      vm_events().thread_is_woken.post(*monitor.waiting.front());
      monitor.waiting.pop_front();
    }
  });
}

// True if a notification ended the wait.
bool await_notification(Thread& thread, Handle object, Deadline deadline) {
  for (;;) {
    const bool gives_up =
        !thread.monitor_event.wait(deadline) || thread.is_interrupted() || recorded(thread.has_poll_actions());
    bool notified = false;
    monitors().edit(object, [&](Monitor& monitor) {
      notified = std::find(monitor.waiting.begin(), monitor.waiting.end(), &thread) == monitor.waiting.end();
      if (!notified && !gives_up) return;
      std::erase(notified ? monitor.entering : monitor.waiting, &thread);
    });
    if (notified || gives_up) return notified;
  }
}

}  // namespace

void wake_one_entering(Handle object) {
  monitors().edit(object, [](Monitor& monitor) {
    // A suspended thread will try again, but not yet.
    for (bool will_try = false; !will_try && !monitor.entering.empty(); monitor.entering.pop_front()) {
      will_try = !monitor.entering.front()->is_suspended();
      monitor.entering.front()->monitor_event.signal();
    }
  });
}

bool holds_lock(const Thread& thread, Ref object) {
  return object != thread.blocked_on &&
         std::ranges::any_of(thread.locks(), [&](const LockEntry& entry) { return entry.object == object; });
}

void lock_object(Handle object, uint32_t flags) {
  Thread& thread = Thread::current();
  if (thread.locks_top == thread.locks_end) thread.grow_lock_stack();
  bool has_waited = false;
  if (!try_acquire(object)) {
    if (holds_lock(thread, object.ref())) {
      flags |= LockEntry::recursive;
    } else {
      has_waited = acquire(thread, object);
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
    release(Handle::of_cell(&removed.object));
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

void wait_on_object(Handle object, int64_t milliseconds) {
  if (milliseconds < 0) throw_new(known::IllegalArgumentException, "timeout value is negative");
  require_lock(object);
  Thread& thread = Thread::current();
  vm_events().object_wait_begins.post(object, milliseconds);
  if (thread.take_interrupt()) {
    vm_events().object_wait_ends.post(object, false);
    throw_new(known::InterruptedException);
  }
  const Deadline deadline = milliseconds == 0 ? Deadline() : deadline_after(milliseconds, std::chrono::milliseconds(1));

  thread.blocked_on = object.ref();
  thread.waited_count++;
  monitors().edit(object, [&](Monitor& monitor) { monitor.waiting.push_back(&thread); });
  bool notified = false;
  {
    const StatusScope waiting(milliseconds == 0 ? JavaStatus::waiting : JavaStatus::timed_waiting);
    release(object);
    notified = await_notification(thread, object, deadline);
    acquire(thread, object);
  }
  thread.blocked_on = Ref::null;
  vm_events().wait_ends.post();
  vm_events().object_wait_ends.post(object, !notified && !thread.is_interrupted());
  // A thread that was also notified returns normally, so that the notification is not lost.
  if (!notified && thread.take_interrupt()) throw_new(known::InterruptedException);
}

void notify_one(Handle object) { notify(object, false); }

void notify_all(Handle object) { notify(object, true); }

}  // namespace vm
