#include "runtime/continuations/unmounted_waits.hpp"

#include <algorithm>
#include <memory>

#include "base/memory/memory_reserve.hpp"
#include "object/known_releases.hpp"
#include "runtime/continuations/continuation.hpp"
#include "runtime/continuations/virtual_threads.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/monitors.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

MonitorTable& monitor_table() { return Runtime::get().monitors; }

std::atomic_ref<bool> flag_of(Ref thread, uint32_t field) {
  return std::atomic_ref(Object::at(thread)->field<bool>(field));
}

// While the library is changing its state, the thread is not `running`.
bool may_leave(const Thread& thread) {
  const ContinuationEntry* entry = thread.continuation;
  return entry != nullptr && entry->is_virtual_thread && !known::monitors_pin &&
         thread.current_object == thread.mounted && state_of_virtual(thread.mounted) == VirtualState::running &&
         pinned_reason(thread, *entry) == Pinned::no;
}

// Null if the heap has no room for the frames.
Waiter* freeze_for(Thread& thread, Handle object, const void* resume_code) {
  auto waiter = std::make_unique<Waiter>();
  try {
    freeze_continuation(thread, resume_code, waiter.get());
  } catch (const JavaException&) {
    thread.pending_exception = Ref::null;
    return nullptr;
  }
  waiter->object = object.ref();
  waiter->virtual_thread = thread.mounted;
  monitor_table().add_virtual(*waiter);
  return waiter.release();
}

}  // namespace

void leave_for_lock(Thread& thread, Handle object, uint32_t flags, const void* resume_code) {
  if (!may_leave(thread)) return;
  thread.blocked_on = object.ref();
  vm_events().lock_contended.post(object);
  *thread.locks_top++ = {object.ref(), flags};
  Waiter* waiter = nullptr;
  try {
    waiter = freeze_for(thread, object, resume_code);
  } catch (const std::bad_alloc&) {
  }
  thread.blocked_on = Ref::null;
  if (waiter == nullptr) {
    thread.locks_top--;
    return;
  }
  waiter->wants_lock = true;
  leave_continuation(thread);
}

void leave_to_wait(Thread& thread, Handle object, int64_t milliseconds) {
  if (!may_leave(thread) || std::ranges::count(StackView::of(thread).locks, object.ref(), &LockEntry::object) == 0)
    return;
  Waiter* waiter = freeze_for(thread, object, nullptr);
  if (waiter == nullptr) return;
  waiter->is_in_wait = true;
  flag_of(thread.mounted, known::virtual_thread_notified) = false;
  Object::at(thread.mounted)->field<int64_t>(known::virtual_thread_timeout) = milliseconds;
  set_state_of_virtual(thread.mounted, milliseconds == 0 ? VirtualState::waiting : VirtualState::timed_waiting);
  {
    const UnfailingAllocation unfailing("while a virtual thread began to wait");
    monitor_table().edit(object, [&](Monitor& monitor) { monitor.waiting.push_back(*waiter); });
  }
  release_lock(object);
  leave_continuation(thread);
}

bool take_lock_or_queue(Waiter& waiter) {
  const UnfailingAllocation unfailing("while a virtual thread waited for a lock");
  const Handle object(waiter.object);
  bool has_lock = false;
  monitor_table().edit(object, [&](Monitor& monitor) {
    waiter.unlink();
    has_lock = Monitor::try_for_lock(object);
    if (!has_lock) monitor.entering_unmounted.push_back(waiter);
  });
  if (!has_lock) set_state_of_virtual(waiter.virtual_thread, VirtualState::blocking);
  return has_lock;
}

void end_unmounted_wait(Thread& thread, Waiter* waiter) {
  const Handle object(waiter->object);
  const bool was_in_wait = waiter->is_in_wait;
  const bool was_notified = waiter->was_notified;
  monitor_table().remove_virtual(*waiter);
  delete waiter;
  if (!was_in_wait) return vm_events().contended_lock_taken.post(object);
  flag_of(thread.mounted, known::virtual_thread_notified) = false;
  end_object_wait(thread, object, was_notified);
}

// A thread that is still leaving, or whose frames are being read, looks at the flag afterwards.
void note_notified(const Waiter& waiter) {
  flag_of(waiter.virtual_thread, known::virtual_thread_notified) = true;
  for (const VirtualState state : {VirtualState::wait, VirtualState::timed_wait})
    change_state_of_virtual(waiter.virtual_thread, state, VirtualState::blocked);
}

// One that is on the unblocker's list already has yet to be unblocked.
void hand_to_unblocker(const Waiter& waiter) {
  if (flag_of(waiter.virtual_thread, known::virtual_thread_is_listed).exchange(true)) return;
  const Ref next = std::exchange(monitor_table().first_to_unblock, waiter.virtual_thread);
  Object::at(waiter.virtual_thread)->store_ref(known::virtual_thread_next, next);
  if (next == Ref::null) monitor_table().has_threads_to_unblock.signal();
}

Handle take_threads_to_unblock() {
  for (;; monitor_table().has_threads_to_unblock.wait()) {
    if (const Ref first = monitor_table().take_threads_to_unblock(); first != Ref::null) return Handle(first);
  }
}

}  // namespace vm
