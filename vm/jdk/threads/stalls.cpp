#include "jdk/threads/stalls.hpp"

#include <algorithm>
#include <cstdio>

#include "base/os/thread_activity.hpp"
#include "base/settings/options.hpp"
#include "heap/heap.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/signals/signals.hpp"
#include "jdk/system/halt.hpp"
#include "jdk/threads/deadlocks.hpp"
#include "jdk/threads/thread_dump.hpp"
#include "loader/loading.hpp"
#include "runtime/runtime.hpp"
#include "runtime/service_threads.hpp"
#include "runtime/thread_fields.hpp"

namespace vm {
namespace {

constexpr int deadlock_status = 123;

// A thread that native code has made may attach, and wake the others.
bool has_unknown_threads() {
  if (!ClassLibrary::get().has_foreign_code) return false;
  // The process's first thread, which waits for the launcher's, and the scheduler's.
  size_t known_threads = 2 + (has_unattached_signal_thread() ? 1 : 0) + Runtime::get().threads.helpers;
  known_threads += started_collector_helpers();
  Thread::for_each([&](const Thread& /*thread*/) { known_threads++; });
  return thread_count_of_process().value_or(SIZE_MAX) > known_threads;
}

Handle field_named(Handle object, Klass* holder, Symbol name) {
  const Field* field = object ? holder->find_field(name) : nullptr;
  return field != nullptr ? object.get_ref(field->offset) : Handle();
}

// The library has hooks of its own, such as the one that closes logs. Those are of its own subclasses of Thread.
bool has_own_shutdown_hook() {
  Klass* registry = find_loaded_class(known::Thread->loader(), "java/lang/ApplicationShutdownHooks"_symbol);
  const Handle hooks = registry != nullptr ? field_named(registry->mirror(), registry, "hooks"_symbol) : Handle();
  const Handle table = hooks ? field_named(hooks, hooks.klass(), "table"_symbol) : Handle();
  for (int32_t i = 0; table && i < table.length(); i++) {
    const HandleScope scope;
    const Handle hook = table.element(i);
    if (hook && (hook.klass() == known::Thread || !hook.klass()->is_from_jdk())) return true;
  }
  return false;
}

// It joins itself, or its timeout is too long ever to end.
bool waits_for_ever_on_purpose(const ThreadSnapshot& thread) {
  if (is_daemon_thread(thread.object)) return false;
  return thread.status == JavaStatus::sleeping || thread.status == JavaStatus::timed_waiting ||
         thread.status == JavaStatus::timed_parked ||
         (thread.status == JavaStatus::waiting && thread.blocker == thread.object);
}

// A carrier's virtual thread is listed by itself.
bool is_idle_service_thread(const ThreadSnapshot& thread) {
  if (is_carrier_object(thread.object)) return true;
  const bool is_librarys = is_service_thread_object(thread.object) || thread.name().starts_with("VirtualThread-");
  return is_librarys && !thread.blocker_owner && thread.monitors.empty() &&
         std::ranges::all_of(thread.frames, [](BacktraceEntry frame) { return frame.method->holder()->is_from_jdk(); });
}

// A cycle of locks is never meant. Nor is any stall in a run that is explored, since no signal will come.
bool is_deadlock(std::span<const ThreadSnapshot> threads) {
  if (options().exploration.is_on) return true;
  if (!find_deadlocks(threads, Locks::monitors_and_synchronizers).empty()) return true;
  return std::ranges::none_of(threads, waits_for_ever_on_purpose) && !has_own_shutdown_hook();
}

}  // namespace

void end_run_if_deadlocked(bool& wants_another_look) {
  ClassLibrary& library = ClassLibrary::get();
  if (!library.launch.is_under_launcher || (library.has_own_signal_handler && !options().exploration.is_on)) return;
  wants_another_look = has_unknown_threads();
  if (wants_another_look) return;
  const bool has_looked =
      status_in_vm([] {
        std::vector<ThreadSnapshot> threads = snapshot_threads({.max_frames = all_frames, .with_virtual = true});
        if (!is_deadlock(threads)) return;
        std::erase_if(threads, is_idle_service_thread);
        const std::string report =
            "vm: deadlock: every thread waits, and none can ever run again.\n\n" + describe_threads(threads);
        vm_events().before_program_output.post();
        if (Boundary::exists()) Boundary::get().note_report(report);
        std::fputs(report.c_str(), stderr);
        halt_vm(deadlock_status, vm_events().deadlocked);
      }) == JNI_OK;
  // For want of memory.
  if (!has_looked) Thread::current().pending_exception = Ref::null;
}

}  // namespace vm
