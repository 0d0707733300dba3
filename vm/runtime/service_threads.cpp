#include "runtime/service_threads.hpp"

#include <mutex>

#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "runtime/runtime.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/thread.hpp"
#include "runtime/thread_fields.hpp"
#include "runtime/turns/turn_keeper.hpp"

namespace vm {
namespace {

thread_local bool is_service = false;
thread_local bool is_in_lockstep = false;

bool is_of_class(Handle object, std::string_view name) {
  return object && object.klass()->name() == name && object.klass()->loader().is_boot();
}

bool has_lockstep() { return options().deterministic && !options().schedule.takes_turns(); }

bool runs_in_lockstep(Handle thread_object) { return has_lockstep() && is_service_thread_object(thread_object); }

// A program's finalizer may spin or read for ever, and must not hang the program that would run without it.
void wait_until_all_rest() {
  constexpr std::chrono::seconds patience{2};
  auto& lockstep = Runtime::get().service_threads;
  const SafeRegion safe;
  std::unique_lock lock(lockstep.mutex);
  if (lockstep.has_given_up) return;
  lockstep.has_given_up = !lockstep.all_rest.wait_for(lock, patience, [&] { return lockstep.busy == 0; });
}

}  // namespace

bool is_service_thread() { return is_service; }

bool is_carrier_object(Handle thread_object) { return is_of_class(thread_object, "jdk/internal/misc/CarrierThread"); }

bool is_service_thread_object(Handle thread_object) {
  if (runs_in_continuation(thread_object)) return false;
  return is_of_class(thread_object, "java/lang/ref/Reference$ReferenceHandler") ||
         is_of_class(thread_object, "java/lang/ref/Finalizer$FinalizerThread") ||
         is_of_class(thread_fields(thread_object).get_ref(*known::thread_task), "jdk/internal/ref/CleanerImpl");
}

void mark_as_service_thread() { is_service = true; }

void before_thread_starts(Handle thread_object) {
  if (current_thread_takes_turns() && is_service_thread_object(thread_object)) {
    Runtime::get().turns->make_service(TurnKeeper::of(*thread_object.get<Thread*>(known::thread_eetop)));
  }
  if (!runs_in_lockstep(thread_object)) return;
  const std::lock_guard lock(Runtime::get().service_threads.mutex);
  Runtime::get().service_threads.busy++;
}

void after_thread_started(Handle thread_object) {
  if (!is_service && runs_in_lockstep(thread_object)) wait_until_all_rest();
  yield_to_service_threads();
}

void note_thread_runs(Handle thread_object) {
  is_service = options().deterministic && is_service_thread_object(thread_object);
  is_in_lockstep = is_service && has_lockstep();
}

void note_thread_ends() {
  if (!is_in_lockstep) return;
  const std::lock_guard lock(Runtime::get().service_threads.mutex);
  Runtime::get().service_threads.note_one_rests();
}

void note_thread_rests(const void* cause) {
  if (!is_in_lockstep) return;
  auto& lockstep = Runtime::get().service_threads;
  const std::lock_guard lock(lockstep.mutex);
  lockstep.causes.insert(cause);
  lockstep.note_one_rests();
}

bool note_rest_is_over(const void* cause) {
  if (!has_lockstep()) return false;
  auto& lockstep = Runtime::get().service_threads;
  const std::lock_guard lock(lockstep.mutex);
  const size_t woken = lockstep.causes.erase(cause);
  lockstep.busy += static_cast<int>(woken);
  return woken != 0;
}

void let_service_threads_run() {
  if (Thread* thread = Thread::current_or_null(); thread != nullptr && !is_service) {
    thread->run_at_next_poll(wait_until_all_rest);
  }
}

}  // namespace vm
