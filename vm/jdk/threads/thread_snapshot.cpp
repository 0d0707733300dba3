#include "jdk/threads/thread_snapshot.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "heap/roots.hpp"
#include "jdk/entry.hpp"
#include "jdk/objects/array_building.hpp"
#include "jdk/threads/reachable_objects.hpp"
#include "runtime/continuations/thread_stack.hpp"
#include "runtime/continuations/virtual_threads.hpp"
#include "runtime/frames.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread_fields.hpp"

namespace vm {
namespace {

// A lock's entry names the frame that took it by that frame's address. The methods of compiled code share one address,
// so each is given only as many locks as the compiler recorded for it.
struct Locker {
  LowAddress address;
  uint32_t most_locks;
};

void record_stack(ThreadSnapshot& snapshot, const StackView& stack, size_t max_frames) {
  for (FrameIterator frames(stack); !frames.done() && snapshot.frames.size() < max_frames; frames.next())
    snapshot.frames.push_back({frames->method, frames->bci()});
  snapshot.monitors = held_monitors(stack, max_frames);
  for (const BacktraceEntry& frame : snapshot.frames)
    HandleArea::current().push(frame.method->holder()->mirror().ref());
}

bool is_live_virtual_thread(Ref object) {
  if (!runs_in_continuation(Handle::of_cell(&object))) return false;
  const JavaStatus status = status_of_virtual(object);
  return status != JavaStatus{} && status != JavaStatus::terminated;
}

// Everything here runs while the world is stopped, so a Ref is a stable key.
class SnapshotTaker {
 public:
  explicit SnapshotTaker(const SnapshotWish& wish) : wish_(wish) {}

  std::vector<ThreadSnapshot> take() {
    std::unordered_set<Ref> wanted;
    if (wish_.only) wanted.insert(wish_.only->elements<Ref>(), wish_.only->elements<Ref>() + wish_.only.length());
    const std::vector<Ref> virtual_threads = find_virtual_threads();
    // Where virtual threads are not listed, a carrier stands for the one that it runs.
    Thread::for_each([&](const Thread& thread) { note_owner(thread.object, StackView::whole(thread)); });
    for (const Ref thread : virtual_threads) note_owner(thread, ThreadStack(thread).view());
    std::vector<ThreadSnapshot> snapshots;
    Thread::for_each([&](Thread& thread) {
      if (!is_visible_to_java(thread)) return;
      if (wish_.only ? wanted.contains(thread.object) : wish_.with_virtual || is_platform_thread(thread)) {
        snapshots.push_back(snapshot_of(thread));
      }
    });
    for (const Ref thread : virtual_threads) snapshots.push_back(snapshot_of_virtual(thread));
    if (wish_.with_synchronizers) add_synchronizers(snapshots);
    return snapshots;
  }

 private:
  std::vector<Ref> find_virtual_threads() const {
    std::vector<Ref> found;
    const auto add_if_one = [&](Ref object) {
      if (object != Ref::null && is_live_virtual_thread(object)) found.push_back(object);
    };
    if (wish_.only) {
      std::for_each_n(wish_.only->elements<Ref>(), wish_.only.length(), add_if_one);
    } else if (wish_.with_virtual && known::has_virtual_threads) {
      for_each_reachable_object([&](Object* object) { add_if_one(object->ref()); });
      const uint32_t id = known::thread_id;
      std::ranges::sort(found, {}, [&](Ref thread) { return Object::at(thread)->field<int64_t>(id); });
    }
    return found;
  }

  void note_owner(Ref thread, const StackView& stack) {
    for (const LockEntry& entry : stack.locks) {
      if (entry.object != stack.blocked_on) monitor_owners_[entry.object] = thread;
    }
  }

  void find_blocker(ThreadSnapshot& snapshot, Ref blocked_on) const {
    if (is_parked(snapshot.status)) {
      snapshot.blocker = snapshot.object.get_ref(known::thread_park_blocker);
      if (snapshot.blocker && snapshot.blocker.klass()->is_subtype_of(synchronizer_class_)) {
        snapshot.blocker_owner = snapshot.blocker.get_ref(owner_offset_);
      }
    } else if (blocked_on != Ref::null) {
      snapshot.blocker = Handle(blocked_on);
      const auto owner = monitor_owners_.find(blocked_on);
      if (owner != monitor_owners_.end()) snapshot.blocker_owner = Handle(owner->second);
    }
  }

  ThreadSnapshot snapshot_of_virtual(Ref thread) const {
    ThreadSnapshot snapshot{};
    snapshot.object = Handle(thread);
    snapshot.status = status_of_virtual(thread);
    const ThreadStack stack(thread);
    if (stack.thread() != nullptr) snapshot.carrier = stack.thread()->java_object();
    find_blocker(snapshot, stack.view().blocked_on);
    record_stack(snapshot, stack.view(), wish_.max_frames);
    return snapshot;
  }

  ThreadSnapshot snapshot_of(Thread& thread) const {
    ThreadSnapshot snapshot{};
    snapshot.object = thread.java_object();
    snapshot.status = thread_fields(snapshot.object).get<JavaStatus>(*known::thread_status);
    snapshot.is_suspended = JniThread::of(thread).is_suspended;
    snapshot.is_in_native = snapshot.status == JavaStatus::runnable && thread.anchor.state == FrameState::native &&
                            &thread != &Thread::current();
    snapshot.blocked_count = thread.blocked_count;
    snapshot.waited_count = thread.waited_count;
    snapshot.blocked_time = thread.blocked_time.total();
    snapshot.waited_time = thread.waited_time.total();
    find_blocker(snapshot, thread.blocked_on);
    if (wish_.max_frames > 0) record_stack(snapshot, StackView::of_platform_thread(thread), wish_.max_frames);
    if (thread.mounted != Ref::null) snapshot.carried.push_back(snapshot_of_virtual(thread.mounted));
    return snapshot;
  }

  void add_synchronizers(std::vector<ThreadSnapshot>& snapshots) const {
    std::unordered_map<Ref, ThreadSnapshot*> by_object;
    for (ThreadSnapshot& snapshot : snapshots) by_object[snapshot.object.ref()] = &snapshot;
    for_each_reachable_object([&](Object* object) {
      if (!object->klass()->is_subtype_of(synchronizer_class_)) return;
      const auto owner = by_object.find(object->field<Ref>(owner_offset_));
      if (owner != by_object.end()) owner->second->synchronizers.emplace_back(object->ref());
    });
  }

  const SnapshotWish& wish_;
  // Loaded before the world stops.
  const Klass* synchronizer_class_ = known::OwnableSynchronizer;
  const uint32_t owner_offset_ = known::synchronizer_owner;
  std::unordered_map<Ref, Ref> monitor_owners_;
};

}  // namespace

int64_t ThreadSnapshot::id() const { return object.get<int64_t>(known::thread_id); }

std::string ThreadSnapshot::name() const { return string_text(object.get_ref(known::thread_name)); }

std::vector<ThreadSnapshot> snapshot_threads(const SnapshotWish& wish) {
  SnapshotTaker taker(wish);
  std::vector<ThreadSnapshot> snapshots;
  stop_the_world([&] { snapshots = taker.take(); });
  return snapshots;
}

std::optional<ThreadSnapshot> snapshot_thread(Handle thread_object) {
  std::vector<ThreadSnapshot> snapshots =
      snapshot_threads({.max_frames = all_frames, .only = new_array_with(known::Thread, {&thread_object, 1})});
  return snapshots.empty() ? std::nullopt : std::optional(std::move(snapshots.front()));
}

std::vector<HeldMonitor> held_monitors(const StackView& stack, size_t max_frames) {
  std::vector<Locker> lockers;
  for (FrameIterator frames(stack); !stack.locks.empty() && !frames.done() && lockers.size() < max_frames;
       frames.next()) {
    lockers.push_back(
        {low_address(frames->slots), frames->inlined != nullptr ? frames->inlined->lock_count : UINT32_MAX});
  }
  std::vector<HeldMonitor> monitors;
  for (auto entry = stack.locks.rbegin(); entry != stack.locks.rend(); ++entry) {
    const auto locker = std::ranges::find_if(
        lockers, [&](const Locker& each) { return each.address == entry->holder() && each.most_locks != 0; });
    if (locker != lockers.end()) locker->most_locks--;
    monitors.push_back(
        {Handle(entry->object), locker != lockers.end() ? static_cast<int32_t>(locker - lockers.begin()) : -1});
  }
  std::erase_if(monitors, [&](const HeldMonitor& monitor) { return monitor.object.ref() == stack.blocked_on; });
  return monitors;
}

void drop_hidden_frames(ThreadSnapshot& snapshot) {
  const auto is_hidden = [](const BacktraceEntry& frame) { return is_left_out_of_traces(*frame.method); };
  for (HeldMonitor& monitor : snapshot.monitors) {
    const auto newer = std::span(snapshot.frames).first(std::max(monitor.depth, 0));
    monitor.depth -= static_cast<int32_t>(std::ranges::count_if(newer, is_hidden));
  }
  std::erase_if(snapshot.frames, is_hidden);
}

bool is_visible_to_java(const Thread& thread) {
  const Handle object = Handle::of_cell(&thread.object);
  // The constructor sets the identifier and the name after all else that the VM reads.
  return object && object.get<const Thread*>(known::thread_eetop) == &thread &&
         object.get<int64_t>(known::thread_id) != 0 && object.get<Ref>(known::thread_name) != Ref::null;
}

bool is_platform_thread(const Thread& thread) {
  return is_visible_to_java(thread) && !is_virtual_thread(Handle::of_cell(&thread.object));
}

}  // namespace vm
