// JVMTI: objects, and their monitors.
#include <algorithm>
#include <vector>

#include "jdk/threads/thread_snapshot.hpp"
#include "runtime/monitors.hpp"
#include "runtime/objects.hpp"
#include "service/jvmti/functions/threads.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

void get_object_size(Handle object, jlong& size) { size = static_cast<jlong>(object->size()); }

void get_object_hash(Handle object, jint& hash) { hash = identity_hash(object); }

void get_monitor_usage(Handle object, jvmtiMonitorUsage& usage) {
  usage = {};
  std::vector<Handle> entering;
  std::vector<Handle> waiting;
  stop_the_world([&] {
    std::vector<Handle> blocked;
    Thread::for_each([&](const Thread& thread) {
      if (thread.blocked_on == object.ref()) blocked.push_back(thread.java_object());
      if (!holds_lock(thread, object.ref())) return;
      give(usage.owner, thread.java_object());
      usage.entry_count = static_cast<jint>(std::ranges::count(thread.locks(), object.ref(), &LockEntry::object));
    });
    for (const Handle thread : blocked)
      ((state_of_thread(thread) & JVMTI_THREAD_STATE_IN_OBJECT_WAIT) != 0 ? waiting : entering).push_back(thread);
  });
  give_objects(entering, usage.waiter_count, usage.waiters);
  give_objects(waiting, usage.notify_waiter_count, usage.notify_waiters);
}

// Each once, with the newest frame that took it.
std::vector<HeldMonitor> monitors_owned_by(ThreadObject thread) {
  const std::optional<ThreadSnapshot> snapshot = snapshot_thread(thread.object);
  if (!snapshot) throw Error{JVMTI_ERROR_THREAD_NOT_ALIVE};
  std::vector<HeldMonitor> owned;
  for (const HeldMonitor& each : snapshot->monitors) {
    if (std::ranges::count(owned, each.object, &HeldMonitor::object) == 0) owned.push_back(each);
  }
  return owned;
}

void get_owned_monitors(ThreadObject thread, jint& count, jobject*& monitors) {
  give_list(monitors_owned_by(thread), count, monitors,
            [](const HeldMonitor& each, jobject& place) { give(place, each.object); });
}

void get_owned_monitor_depths(ThreadObject thread, jint& count, jvmtiMonitorStackDepthInfo*& infos) {
  give_list(monitors_owned_by(thread), count, infos, [](const HeldMonitor& each, jvmtiMonitorStackDepthInfo& info) {
    give(info.monitor, each.object);
    info.stack_depth = each.depth;
  });
}

void get_contended_monitor(ThreadObject thread, jobject& monitor) {
  with_still_thread(thread, [&](const StillThread& target) { give(monitor, Handle(target.stack.blocked_on)); });
}

}  // namespace

void add_object_functions(FunctionTable& table) {
  table.GetObjectSize = entry<get_object_size, after_start>;
  table.GetObjectHashCode = entry<get_object_hash, after_start>;
  table.GetObjectMonitorUsage = entry<get_monitor_usage, when_live, Capability::get_monitor_info>;
  table.GetOwnedMonitorInfo = entry<get_owned_monitors, when_live, Capability::get_owned_monitor_info>;
  table.GetOwnedMonitorStackDepthInfo =
      entry<get_owned_monitor_depths, when_live, Capability::get_owned_monitor_stack_depth_info>;
  table.GetCurrentContendedMonitor = entry<get_contended_monitor, when_live, Capability::get_current_contended_monitor>;
}

}  // namespace vm::jvmti
