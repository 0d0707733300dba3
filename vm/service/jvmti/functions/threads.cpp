// JVMTI: threads.
#include "service/jvmti/functions/threads.hpp"

#include "jdk/entry.hpp"
#include "jdk/threads/java_threads.hpp"
#include "jdk/threads/thread_snapshot.hpp"
#include "runtime/recording.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread_fields.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

constinit KnownField thread_context_loader{known::Thread, "contextClassLoader"};
constinit Changed<KnownField> group_field{
    {known::Thread, "group"}, known::thread_has_holder, {known::ThreadHolder, "group"}};

// The thread cannot end meanwhile, but may run.
void with_live_thread(ThreadObject thread, const std::function<void(Thread&)>& visit) {
  bool is_alive = false;
  Thread::with_thread_of(thread.object, [&](Thread& target) {
    is_alive = true;
    visit(target);
  });
  require(is_alive, JVMTI_ERROR_THREAD_NOT_ALIVE);
}

void get_thread_state(ThreadObject thread, jint& state) { state = state_of_thread(thread.object); }

void get_current_thread(jthread& thread) { give(thread, Thread::current().java_object()); }

void get_all_threads(jint& count, jthread*& threads) { give_objects(platform_threads(), count, threads); }

void get_thread_info(ThreadObject thread, jvmtiThreadInfo& info) {
  const Handle name = thread.object.get_ref(known::thread_name);
  const Handle fields = thread_fields(thread.object);
  info.name = new_text(name ? string_text(name) : "");
  info.priority = fields ? fields.get<int32_t>(*known::thread_priority) : JVMTI_THREAD_NORM_PRIORITY;
  info.is_daemon = fields && is_daemon_thread(thread.object);
  const bool has_ended = (state_of_thread(thread.object) & JVMTI_THREAD_STATE_TERMINATED) != 0;
  give(info.thread_group, has_ended ? Handle() : group_of_thread(thread.object));
  give(info.context_class_loader, thread.object.get_ref(thread_context_loader));
}

void interrupt_thread(ThreadObject thread) {
  with_live_thread(thread, [&](Thread& target) {
    thread.object.set<bool>(known::thread_interrupted, true);
    target.wake_for_interrupt();
  });
}

void stop_with_exception(ThreadObject thread, Handle exception) {
  require(exception.klass()->is_subtype_of(known::Throwable), JVMTI_ERROR_INVALID_OBJECT);
  stop_the_world([&] { with_still_thread(thread, [&](Thread& target) { send_exception(target, exception); }); });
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
  with_live_thread(thread, [&](const Thread& target) {
    const std::lock_guard lock(Registry::get().mutex);
    data = const_cast<void*>(ThreadSettings::of(target).by_environment[&environment].storage);
  });
}

void set_thread_storage(const Environment& environment, ThreadObject thread, const void* data) {
  with_live_thread(thread, [&](const Thread& target) {
    const std::lock_guard lock(Registry::get().mutex);
    ThreadSettings::of(target).by_environment[&environment].storage = data;
  });
}

}  // namespace

Thread* live_thread_of(Handle thread_object) { return thread_object.get<Thread*>(known::thread_eetop); }

void with_still_thread(ThreadObject thread, const std::function<void(Thread&)>& visit) {
  if (thread.object.ref() == Thread::current().object) return visit(Thread::current());
  stop_the_world([&] {
    Thread* target = live_thread_of(thread.object);
    require(target != nullptr, JVMTI_ERROR_THREAD_NOT_ALIVE);
    visit(*target);
  });
}

// The library's status has the bits of JVMTI's state.
jint state_of_thread(Handle thread_object) {
  const Handle fields = thread_fields(thread_object);
  jint state = fields ? fields.get<jint>(*known::thread_status) : 0;
  Thread::with_thread_of(thread_object, [&](const Thread& thread) {
    const bool is_runnable = (state & JVMTI_THREAD_STATE_RUNNABLE) != 0;
    if (thread.is_suspended()) state |= JVMTI_THREAD_STATE_SUSPENDED;
    if (thread.is_interrupted()) state |= JVMTI_THREAD_STATE_INTERRUPTED;
    if (is_runnable && !thread.is_running() && !is_in_stream(thread.anchor.state) &&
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
