// The dump that has virtual threads too, HotSpotDiagnosticMXBean.dumpThreads.
#include "jdk/entry.hpp"
#include "jdk/objects/array_building.hpp"
#include "jdk/objects/instantiation.hpp"
#include "jdk/stacks/stack_traces.hpp"
#include "jdk/threads/thread_snapshot.hpp"
#include "object/known_releases.hpp"
#include "runtime/java_calls.hpp"

namespace vm {
namespace {

// The ordinals of ThreadSnapshot.BlockerLockType.
int32_t blocker_type_of(JavaStatus status) {
  if (status == JavaStatus::parked || status == JavaStatus::timed_parked) return 0;
  return status == JavaStatus::blocked ? 1 : 2;
}

Handle new_library_snapshot(ThreadSnapshot thread) {
  drop_hidden_frames(thread);
  const Handle snapshot = new_blank(known::ThreadSnapshot);
  snapshot.set_ref(known::snapshot_name, thread.object.get_ref(known::thread_name));
  snapshot.set(known::snapshot_status, thread.status);
  snapshot.set_ref(known::snapshot_carrier, thread.carrier);
  snapshot.set_ref(known::snapshot_frames,
                   call_java(known::format_elements, {new_stack_trace(thread.frames)}).handle());
  snapshot.set_ref(known::snapshot_locks, new_array_from(known::ThreadLock, thread.monitors, [](HeldMonitor monitor) {
                     const Handle lock = new_blank(known::ThreadLock);
                     lock.set<int32_t>(known::thread_lock_depth, monitor.depth);
                     lock.set_ref(known::thread_lock_object, monitor.object);
                     return lock;
                   }));
  snapshot.set<int32_t>(known::snapshot_blocker_type, blocker_type_of(thread.status));
  snapshot.set_ref(known::snapshot_blocker, thread.blocker);
  return snapshot;
}

}  // namespace

extern "C" {

JNIEXPORT jobject JVM_CreateThreadSnapshot(JNIEnv*, jobject thread) {
  return in_vm([&] {
    std::optional<ThreadSnapshot> snapshot = snapshot_thread(require_non_null(handle_of(thread)));
    return snapshot ? new_library_snapshot(std::move(*snapshot)) : Handle();
  });
}

}  // extern "C"
}  // namespace vm
