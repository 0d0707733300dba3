// JVMTI: suspending and resuming threads. One that is suspended stays safe, as it does during a safepoint.
#include <span>
#include <utility>
#include <vector>

#include "jdk/threads/thread_snapshot.hpp"
#include "runtime/monitors.hpp"
#include "runtime/thread_fields.hpp"
#include "service/jvmti/functions/threads.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

// These two are for while the world is stopped.
void apply_suspension(Thread& thread) {
  follow_suspension(thread);
  // It may be the one that has been woken to take a lock.
  if (thread.is_suspended() && thread.blocked_on != Ref::null) wake_one_entering(Handle::of_cell(&thread.blocked_on));
}

template <bool suspends>
void change_suspension(Handle thread_object) {
  with_still_thread({thread_object}, [](const StillThread& target) {
    require(target.is_suspended != suspends,
            suspends ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED);
    target.settings.set_suspended(suspends);
    if (target.runner != nullptr) apply_suspension(*target.runner);
  });
}

// The current thread may be among those that it suspends.
void change_suspensions(const std::function<void()>& change) {
  stop_the_world(change);
  Thread::current().poll();
}

template <bool suspends>
void change_one(ThreadObject thread) {
  change_suspensions([&] { change_suspension<suspends>(thread.object); });
}

template <bool suspends>
void change_listed(jint count, const jthread& first, jvmtiError& first_result) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  change_suspensions([&] {
    jvmtiError* result = &first_result;
    for (jthread thread : std::span(&first, count)) {
      try {
        require(thread != nullptr, JVMTI_ERROR_INVALID_THREAD);
        change_suspension<suspends>(checked_thread(thread).object);
        *result++ = JVMTI_ERROR_NONE;
      } catch (const Error& error) {
        *result++ = error.code;
      }
    }
  });
}

template <bool suspends>
void change_all_virtual(const Environment& environment, jint count, const jthread* exceptions) {
  require(environment.has(Capability::support_virtual_threads), JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(count == 0 || exceptions != nullptr, JVMTI_ERROR_NULL_POINTER);
  std::vector<Handle> excepted;
  for (jthread each : std::span(exceptions, count)) {
    require(is_virtual_thread(excepted.emplace_back(checked_thread(each).object)), JVMTI_ERROR_INVALID_THREAD);
  }
  change_suspensions([&] {
    std::vector<std::pair<ThreadSettings*, bool>> kept;
    for (const Handle thread : excepted) {
      ThreadSettings::with(thread, [&](ThreadSettings& each) {
        kept.emplace_back(&each, each.is_suspended(runs_in_continuation(thread)));
      });
    }
    set_all_virtual_suspended(suspends);
    std::vector<Thread*> runners;
    Thread::for_each([&](Thread& thread) {
      if (is_visible_to_java(thread) && is_virtual_thread(Handle(thread.acting_object()))) runners.push_back(&thread);
    });
    for (const Thread* thread : runners) {
      with_still_thread({Handle(thread->acting_object())},
                        [](const StillThread& target) { target.settings.set_suspended(suspends); });
    }
    for (const auto& [settings, was_suspended] : kept) settings->set_suspended(was_suspended);
    for (Thread* thread : runners) apply_suspension(*thread);
  });
}

}  // namespace

void add_suspension_functions(FunctionTable& table) {
  constexpr int suspend_all_virtual_threads = 118;
  constexpr int resume_all_virtual_threads = 119;
  constexpr Capability needed = Capability::suspend;
  table.SuspendThread = entry<change_one<true>, when_live, needed>;
  table.ResumeThread = entry<change_one<false>, when_live, needed>;
  table.SuspendThreadList = entry<change_listed<true>, when_live, needed>;
  table.ResumeThreadList = entry<change_listed<false>, when_live, needed>;
  set_function<jint, const jthread*>(table, suspend_all_virtual_threads,
                                     entry<change_all_virtual<true>, when_live, needed, jint, const jthread*>);
  set_function<jint, const jthread*>(table, resume_all_virtual_threads,
                                     entry<change_all_virtual<false>, when_live, needed, jint, const jthread*>);
}

}  // namespace vm::jvmti
