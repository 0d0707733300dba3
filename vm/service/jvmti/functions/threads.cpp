// JVMTI: threads.
#include "service/jvmti/functions/threads.hpp"

#include "jdk/entry.hpp"
#include "jdk/threads/java_threads.hpp"
#include "jdk/threads/thread_snapshot.hpp"
#include "runtime/continuations/thread_stack.hpp"
#include "runtime/continuations/virtual_threads.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/recording.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread_fields.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

constinit KnownField thread_context_loader{known::Thread, "contextClassLoader"};
constinit Changed<KnownField> group_field{
    {known::Thread, "group"}, known::thread_has_holder, {known::ThreadHolder, "group"}};

constinit KnownMethod thread_interrupt{known::Thread, "interrupt", "()V"};
constinit KnownMethod virtual_thread_group{known::Thread, "virtualThreadGroup", "()Ljava/lang/ThreadGroup;"};

void with_settings(ThreadObject thread, const std::function<void(ThreadSettings&)>& visit) {
  require(ThreadSettings::with(thread.object, visit), JVMTI_ERROR_THREAD_NOT_ALIVE);
}

void get_thread_state(ThreadObject thread, jint& state) { state = state_of_thread(thread.object); }

void get_current_thread(jthread& thread) { give(thread, acting_thread()); }

void get_all_threads(jint& count, jthread*& threads) { give_objects(platform_threads(), count, threads); }

void get_thread_info(ThreadObject thread, jvmtiThreadInfo& info) {
  const Handle name = thread.object.get_ref(known::thread_name);
  info.name = new_text(name ? string_text(name) : "");
  info.priority = priority_of_thread(thread.object);
  info.is_daemon =
      (thread_fields(thread.object) || runs_in_continuation(thread.object)) && is_daemon_thread(thread.object);
  const bool has_ended = (state_of_thread(thread.object) & JVMTI_THREAD_STATE_TERMINATED) != 0;
  give(info.thread_group, has_ended ? Handle() : group_of_thread(thread.object));
  give(info.context_class_loader, thread.object.get_ref(thread_context_loader));
}

void interrupt_thread(ThreadObject thread) {
  require((state_of_thread(thread.object) & JVMTI_THREAD_STATE_ALIVE) != 0, JVMTI_ERROR_THREAD_NOT_ALIVE);
  if (runs_in_continuation(thread.object)) {
    call_virtual(thread_interrupt, {thread.object});
    return;
  }
  Thread::with_thread_of(thread.object, [&](Thread& target) {
    thread.object.set<bool>(known::thread_interrupted, true);
    target.wake_for_interrupt();
  });
}

// The exception goes to whatever a Thread runs next, so a virtual thread must be held on its carrier.
void stop_with_exception(ThreadObject thread, Handle exception) {
  require(exception.klass()->is_subtype_of(known::Throwable), JVMTI_ERROR_INVALID_OBJECT);
  stop_the_world([&] {
    with_still_thread(thread, [&](const StillThread& target) {
      const bool is_held = target.is_current || target.is_suspended;
      require(is_held || !runs_in_continuation(thread.object), JVMTI_ERROR_THREAD_NOT_SUSPENDED);
      require(target.runner != nullptr && target.runner->acting_object() == thread.object.ref(),
              JVMTI_ERROR_OPAQUE_FRAME);
      send_exception(*target.runner, exception);
    });
  });
}

void run_agent_thread(Environment& environment, jthread thread, jvmtiStartFunction body, const void* argument,
                      jint priority) {
  require(thread != nullptr, JVMTI_ERROR_INVALID_THREAD);
  const Handle object = checked_thread(thread).object;
  require(body != nullptr, JVMTI_ERROR_NULL_POINTER);
  require(priority >= JVMTI_THREAD_MIN_PRIORITY && priority <= JVMTI_THREAD_MAX_PRIORITY, JVMTI_ERROR_INVALID_PRIORITY);
  require(state_of_thread(object) == 0 && thread_fields(object) && !is_virtual_thread(object),
          JVMTI_ERROR_INVALID_THREAD);
  if (Recording::exists()) Recording::get().give_up("an agent has started a thread in native code");
  thread_fields(object).set<int32_t>(*known::thread_priority, priority);
  thread_fields(object).set<bool>(*known::thread_daemon, true);
  start_thread(object, [&environment, body, argument] {
    const NativeCall call;
    body(&environment, call.env(), const_cast<void*>(argument));
  });
}

void get_thread_storage(const Environment& environment, ThreadObject thread, void*& data) {
  with_settings(thread, [&](ThreadSettings& settings) {
    const std::lock_guard lock(Registry::get().mutex);
    data = const_cast<void*>(settings.by_environment[&environment].storage);
  });
}

void set_thread_storage(const Environment& environment, ThreadObject thread, const void* data) {
  with_settings(thread, [&](ThreadSettings& settings) {
    const std::lock_guard lock(Registry::get().mutex);
    settings.by_environment[&environment].storage = data;
  });
}

}  // namespace

void with_still_thread(ThreadObject thread, const std::function<void(const StillThread&)>& visit) {
  const bool is_current = thread.object.ref() == Thread::current().acting_object();
  const auto visit_still = [&] {
    ThreadSettings* settings = nullptr;
    with_settings(thread, [&](ThreadSettings& found) { settings = &found; });
    const ThreadStack stack(thread.object.ref());
    const bool is_in_continuation = runs_in_continuation(thread.object);
    // It may have been mounted since before there was an agent.
    if (is_in_continuation && stack.thread() != nullptr)
      ThreadSettings::of_platform_thread(*stack.thread()).mounted = settings;
    visit({stack.view(), *settings, stack.thread(), is_current, settings->is_suspended(is_in_continuation)});
  };
  is_current ? visit_still() : stop_the_world(visit_still);
}

// The library's status has the bits of JVMTI's state.
jint state_of_thread(Handle thread_object) {
  const bool is_in_continuation = runs_in_continuation(thread_object);
  const Handle fields = thread_fields(thread_object);
  jint state = fields ? fields.get<jint>(*known::thread_status) : 0;
  if (is_in_continuation) state = static_cast<jint>(status_of_virtual(thread_object.ref()));
  if ((state & JVMTI_THREAD_STATE_ALIVE) == 0) return state;
  if (thread_object.get<bool>(known::thread_interrupted)) state |= JVMTI_THREAD_STATE_INTERRUPTED;
  ThreadSettings::with(thread_object, [&](const ThreadSettings& settings) {
    if (settings.is_suspended(is_in_continuation)) state |= JVMTI_THREAD_STATE_SUSPENDED;
  });
  const Handle platform = is_in_continuation ? thread_object.get_ref(known::virtual_thread_carrier) : thread_object;
  if (!platform || (state & JVMTI_THREAD_STATE_RUNNABLE) == 0) return state;
  Thread::with_thread_of(platform, [&](const Thread& thread) {
    if (!is_in_continuation && thread.mounted != Ref::null) {
      state ^= JVMTI_THREAD_STATE_RUNNABLE | JVMTI_THREAD_STATE_WAITING | JVMTI_THREAD_STATE_WAITING_INDEFINITELY;
    } else if (!thread.is_running() && !is_in_stream(thread.anchor.state) &&
               thread.anchor.state != FrameState::compiled && thread.anchor.state != FrameState::entering) {
      state |= JVMTI_THREAD_STATE_IN_NATIVE;
    }
  });
  return state;
}

std::vector<Handle> platform_threads() {
  std::vector<Handle> threads;
  Thread::for_each([&](const Thread& thread) {
    if (is_platform_thread(thread)) threads.push_back(thread.java_object());
  });
  return threads;
}

Handle group_of_thread(Handle thread_object) {
  if (runs_in_continuation(thread_object)) return call_java(virtual_thread_group, {}).handle();
  const Handle fields = thread_fields(thread_object);
  return fields ? fields.get_ref(*group_field) : Handle();
}

void add_thread_functions(FunctionTable& table) {
  table.GetThreadState = entry<get_thread_state, when_live>;
  table.GetCurrentThread = entry<get_current_thread, after_start>;
  table.GetAllThreads = entry<get_all_threads, when_live>;
  table.GetThreadInfo = entry<get_thread_info, when_live>;
  table.InterruptThread = entry<interrupt_thread, when_live, Capability::signal_thread>;
  table.StopThread = entry<stop_with_exception, when_live, Capability::signal_thread>;
  table.RunAgentThread = entry<run_agent_thread, when_live>;
  table.GetThreadLocalStorage = entry<get_thread_storage, after_start>;
  table.SetThreadLocalStorage = entry<set_thread_storage, after_start>;
}

}  // namespace vm::jvmti
