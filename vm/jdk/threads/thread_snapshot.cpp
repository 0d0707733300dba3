#include "jdk/threads/thread_snapshot.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "heap/roots.hpp"
#include "jdk/entry.hpp"
#include "jdk/objects/array_building.hpp"
#include "jdk/threads/reachable_objects.hpp"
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

// Both the lockers and the monitors are in the order of the frames, the newest first.
std::vector<HeldMonitor> held_monitors(const Thread& thread, std::span<Locker> lockers) {
  std::vector<HeldMonitor> monitors;
  const std::span<const LockEntry> locks = thread.locks();
  for (auto entry = locks.rbegin(); entry != locks.rend(); ++entry) {
    const auto locker = std::ranges::find_if(
        lockers, [&](const Locker& each) { return each.address == entry->holder() && each.most_locks != 0; });
    if (locker != lockers.end()) locker->most_locks--;
    monitors.push_back(
        {Handle(entry->object), locker != lockers.end() ? static_cast<int32_t>(locker - lockers.begin()) : -1});
  }
  std::erase_if(monitors, [&](const HeldMonitor& monitor) { return monitor.object.ref() == thread.blocked_on; });
  return monitors;
}

void record_stack(ThreadSnapshot& snapshot, const Thread& thread, size_t max_frames) {
  std::vector<Locker> lockers;
  for (FrameIterator frames(thread); !frames.done() && lockers.size() < max_frames; frames.next()) {
    snapshot.frames.push_back({frames->method, frames->bci()});
    lockers.push_back(
        {low_address(frames->slots), frames->inlined != nullptr ? frames->inlined->lock_count : UINT32_MAX});
  }
  snapshot.monitors = held_monitors(thread, lockers);
  for (const BacktraceEntry& frame : snapshot.frames)
    HandleArea::current().push(frame.method->holder()->mirror().ref());
}

// Everything here runs while the world is stopped, so a Ref is a stable key.
class SnapshotTaker {
 public:
  explicit SnapshotTaker(const SnapshotWish& wish) : wish_(wish) {}

  std::vector<ThreadSnapshot> take() {
    Thread::for_each([&](const Thread& thread) {
      for (const LockEntry& entry : thread.locks()) {
        if (entry.object != thread.blocked_on) monitor_owners_[entry.object] = thread.object;
      }
    });
    std::unordered_set<Ref> wanted;
    if (wish_.only) wanted.insert(wish_.only->elements<Ref>(), wish_.only->elements<Ref>() + wish_.only.length());
    std::vector<ThreadSnapshot> snapshots;
    Thread::for_each([&](Thread& thread) {
      if (!is_visible_to_java(thread)) return;
      if (wish_.only ? wanted.contains(thread.object) : wish_.with_virtual || is_platform_thread(thread)) {
        snapshots.push_back(snapshot_of(thread));
      }
    });
    if (wish_.with_synchronizers) add_synchronizers(snapshots);
    return snapshots;
  }

 private:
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
    if (is_parked(snapshot.status)) {
      snapshot.blocker = snapshot.object.get_ref(known::thread_park_blocker);
      if (snapshot.blocker && snapshot.blocker.klass()->is_subtype_of(synchronizer_class_)) {
        snapshot.blocker_owner = snapshot.blocker.get_ref(owner_offset_);
      }
    } else if (thread.blocked_on != Ref::null) {
      snapshot.blocker = Handle(thread.blocked_on);
      const auto owner = monitor_owners_.find(thread.blocked_on);
      if (owner != monitor_owners_.end()) snapshot.blocker_owner = Handle(owner->second);
    }
    if (wish_.max_frames > 0) record_stack(snapshot, thread, wish_.max_frames);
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
