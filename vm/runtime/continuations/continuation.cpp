#include "runtime/continuations/continuation.hpp"

#include <alloca.h>
#include <algorithm>
#include <memory>
#include <utility>

#include "base/fatal.hpp"
#include "base/memory/memory_reserve.hpp"
#include "object/klass.hpp"
#include "object/known_continuations.hpp"
#include "object/known_releases.hpp"
#include "runtime/continuations/freezing.hpp"
#include "runtime/continuations/frozen_stack.hpp"
#include "runtime/continuations/unmounted_waits.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_call.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

// The first updates of JDK 21 make it the current thread only inside the continuation, whose task has captured it.
Ref virtual_thread_of(const Thread& thread, const ContinuationEntry& entry) {
  if (thread.current_object != thread.object) [[likely]]
    return thread.current_object;
  Object* task = Object::at(entry.continuation.get<Ref>(known::continuation_target));
  for (const uint32_t offset : task->klass()->reference_offsets()) {
    if (const Ref captured = task->field<Ref>(offset); Object::at(captured)->klass() == known::VirtualThread.get())
      return captured;
  }
  fatal("a virtual thread's continuation does not name that thread");
}

std::atomic_ref<ContinuationData*> data_field_of(Handle continuation) {
  return std::atomic_ref(continuation->field<ContinuationData*>(known::continuation_data));
}

// In that field, once the continuation is done.
ContinuationData* ended_data() {
  static ContinuationData ended;
  return &ended;
}

void drop_data(Handle continuation) {
  const ContinuationData* data = data_field_of(continuation).exchange(ended_data());
  if (data == nullptr) return;
  const std::lock_guard lock(Runtime::get().threads.mutex);
  delete data;
}

// While it lasts, the thread is running that continuation.
class Running {
 public:
  Running(Thread& thread, ContinuationEntry& entry) : thread_(thread), entry_(entry) {
    entry.record = thread.entry_record;
    thread.continuation = &entry;
    if (!entry.is_virtual_thread) return;
    thread.mounted = virtual_thread_of(thread, entry);
    thread.mount = &entry;
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    thread_.continuation = entry_.outer;
    if (!entry_.is_virtual_thread) return;
    thread_.mounted = Ref::null;
    thread_.mount = nullptr;
  }

 private:
  Thread& thread_;
  ContinuationEntry& entry_;
};

// Room is left for the older pieces, so that the stacks overflow as they would with all the frames.
[[gnu::noinline]] void resume_piece(Thread& thread, ContinuationEntry& entry, Slot* first_base) {
  const FrozenStack piece = FrozenStack::of(entry.continuation);
  entry.has_older_pieces = piece.parent() != Ref::null;
  entry.older_frames.reset();
  entry.base = first_base + piece.older_java_slots();
  [[maybe_unused]] void* volatile room = alloca(piece.older_native_slots() * sizeof(Slot));
  entry.returned = frame_kinds().call_stub->resume(thread, piece.native_slots());
}

void resume(Thread& thread, ContinuationEntry& entry) {
  Slot* const first_base = entry.base;
  for (resume_piece(thread, entry, first_base); entry.has_older_pieces; resume_piece(thread, entry, first_base))
    entry.continuation->store_ref(known::continuation_tail, FrozenStack::of(entry.continuation).parent());
}

void start(Thread& thread, ContinuationEntry& entry) {
  vm_events().continuation_enters.post(entry);
  Slot* const frame = JavaCall::frame_above(entry.base);
  frame[0] = to_slot(entry.continuation);
  frame[1] = 0;
  frame_kinds().call_stub->call(thread, known::continuation_enter, frame);
}

// False if the continuation has left. It is not inlined, since a function that sets a jump is compiled poorly.
[[gnu::noinline]] bool run_until_left(Thread& thread, ContinuationEntry& entry, bool has_started) {
  Ref* const handles = thread.handles.top();
  if (sigsetjmp(entry.exit, 0) != 0) {  // NOLINT(cert-err52-cpp): generated code cannot be unwound.
    thread.handles.pop_to(handles);
    return false;
  }
  has_started ? resume(thread, entry) : start(thread, entry);
  return true;
}

void run(Thread& thread, ContinuationEntry& entry, bool has_started) {
  const JavaEntry java_entry(thread);
  const Running running(thread, entry);
  if (!run_until_left(thread, entry, has_started)) return;
  thread.anchor = entry.record->anchor;
  vm_events().continuation_ends.post(entry);
  drop_data(entry.continuation);
}

// A lock that the code around the continuation holds too cannot be taken along.
bool holds_pinning_lock(const Thread& thread, const ContinuationEntry& entry) {
  const std::span<const LockEntry> outer = thread.locks().first(std::min(entry.outer_locks, thread.locks().size()));
  return std::ranges::any_of(thread.locks().subspan(outer.size()), [&](const LockEntry& lock) {
    return known::monitors_pin || lock.holder() == LockEntry::no_frame ||
           std::ranges::count(outer, lock.object, &LockEntry::object) != 0;
  });
}

}  // namespace

ContinuationData& ContinuationData::of(Handle continuation) {
  ContinuationData* data = data_field_of(continuation);
  if (data != nullptr) return *data;
  auto made = std::make_unique<ContinuationData>();
  return data_field_of(continuation).compare_exchange_strong(data, made.get()) ? *made.release() : *data;
}

bool ContinuationData::with(Handle continuation, const std::function<void(ContinuationData&)>& visit) {
  const std::lock_guard lock(Runtime::get().threads.mutex);
  ContinuationData& data = of(continuation);
  if (&data != ended_data()) visit(data);
  return &data != ended_data();
}

void enter_continuation(Handle continuation, bool has_started, bool is_virtual_thread) {
  Thread& thread = Thread::current();
  ContinuationEntry entry;  // Its jump buffer is too large to be cleared each time.
  entry.continuation = continuation;
  entry.is_virtual_thread = is_virtual_thread;
  entry.outer = thread.continuation;
  entry.outer_locks = thread.locks().size();
  Slot* const base = entry.base = JavaCall::base_of_next(thread);
  if (!has_started) {
    JavaCall::check_room(entry.base);
    run(thread, entry, false);
    if (entry.waiter == nullptr || !entry.waiter->wants_lock) return;
  }
  // One that has left for a lock tries for it once more, and only then joins the queue.
  do {
    const FrozenStack frozen = FrozenStack::of(continuation);
    frozen.check_room(thread, entry.base = base);
    entry.waiter = frozen.waiter();
    if (entry.waiter != nullptr && !take_lock_or_queue(*entry.waiter)) return;
    run(thread, entry, true);
  } while (entry.waiter != nullptr && entry.waiter->wants_lock);
}

Pinned pinned_reason(const Thread& thread, const ContinuationEntry& outermost) {
  const EntryRecord* record = thread.entry_record;
  for (const ContinuationEntry* entry = thread.continuation;; entry = entry->outer) {
    if (entry->critical_sections != 0) return Pinned::critical_section;
    if (holds_pinning_lock(thread, *entry)) return Pinned::monitor;
    if (record != entry->record) return Pinned::native;
    if (entry == &outermost) return Pinned::no;
    record = record->previous;
  }
}

Pinned yield_continuation() {
  Thread& thread = Thread::current();
  if (const Pinned reason = pinned_reason(thread, *thread.continuation); reason != Pinned::no) return reason;
  freeze_continuation(thread);
  leave_continuation(thread);
}

void freeze_continuation(Thread& thread, const void* resume_code, Waiter* waiter) {
  freeze_frames(thread, resume_code, waiter);
  thread.continuation->waiter = waiter;
}

void leave_continuation(Thread& thread) {
  ContinuationEntry& entry = *thread.continuation;
  vm_events().continuation_leaves.post(entry);
  thread.locks_top = thread.locks_begin + entry.outer_locks;
  siglongjmp(entry.exit, 1);  // NOLINT(cert-err52-cpp)
}

const void* thaw_continuation(Thread& thread, Slot* native_room) {
  ContinuationEntry& entry = *thread.continuation;
  const UnfailingAllocation unfailing("while a continuation was resumed");
  const FrozenStack frozen = FrozenStack::of(entry.continuation);
  const bool may_be_outdated = frozen.may_be_outdated();
  const void* const resume_code = frozen.thaw(thread, entry.base, native_room);
  if (thread.anchor.state == FrameState::entering) {
    thread.anchor.frame[0] = entry.returned;
  } else {
    vm_events().continuation_resumes.post(entry);
  }
  if (may_be_outdated) frame_kinds().call_stub->update_frames(thread);
  return resume_code;
}

void finish_resuming(Thread& thread) {
  if (thread.anchor.state == FrameState::entering) return;
  Waiter* waiter = std::exchange(thread.continuation->waiter, nullptr);
  vm_events().continuation_runs.post();
  if (waiter != nullptr) end_unmounted_wait(thread, waiter);
}

}  // namespace vm
