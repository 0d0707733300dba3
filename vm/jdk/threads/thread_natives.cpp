// java.lang.Thread
#include <sched.h>
#include <unistd.h>

#include <functional>

#include "heap/roots.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/objects/array_building.hpp"
#include "jdk/stacks/stack_traces.hpp"
#include "jdk/threads/java_threads.hpp"
#include "jdk/threads/thread_snapshot.hpp"
#include "runtime/monitors.hpp"
#include "runtime/objects.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/thread_fields.hpp"

namespace vm {
namespace {

void check_sleep_interrupt(Thread& thread) {
  if (!thread.take_interrupt()) return;
  thread.run_poll_actions();  // Thread.stop interrupts too, and its exception comes first.
  throw_new(known::InterruptedException, "sleep interrupted");
}

void sleep_for(int64_t count, std::chrono::nanoseconds unit) {
  if (count < 0) throw_new(known::IllegalArgumentException, "timeout value is negative");
  Thread& thread = Thread::current();
  check_sleep_interrupt(thread);
  if (count == 0) return yield_turn();
  {
    const StatusScope status(JavaStatus::sleeping);
    thread.waited_count++;
    const Deadline deadline = deadline_after(count, unit);
    while (!thread.is_interrupted() && thread.sleep_event.wait(deadline)) {
    }
  }
  check_sleep_interrupt(thread);
}

// Calls `visit` if the thread is alive. With the world stopped it cannot end meanwhile.
void with_stopped_thread(Handle thread_object, const std::function<void(Thread&)>& visit) {
  stop_the_world([&] {
    if (auto* thread = thread_object.get<Thread*>(known::thread_eetop)) visit(*thread);
  });
}

void stop_thread(Handle thread_object, Handle exception) {
  if (thread_object.ref() == Thread::current().object) throw_exception(exception);
  thread_object.set<bool>(known::thread_stillborn, true);
  with_stopped_thread(thread_object, [&](Thread& thread) { send_exception(thread, exception); });
}

void wait_while_suspended() {
  JniThread& self = JniThread::current();
  while (self.is_suspended) self.resumed.wait();
}

void suspend_thread(Handle thread_object) {
  with_stopped_thread(thread_object, [](Thread& thread) {
    JniThread::of(thread).is_suspended = true;
    if (&thread != &Thread::current()) thread.run_at_next_poll(wait_while_suspended);
  });
  wait_while_suspended();
}

void resume_thread(Thread& thread) {
  JniThread::of(thread).is_suspended = false;
  JniThread::of(thread).resumed.signal();
}

Handle stack_traces_of(Handle threads) {
  const std::vector<ThreadSnapshot> snapshots = snapshot_threads({.max_frames = all_frames, .only = threads});
  const Handle traces = new_array_of(array_class_of(known::StackTraceElement), threads.length());
  for (int32_t i = 0; i < threads.length(); i++) {
    const HandleScope scope;
    const Handle wanted = threads.element(i);
    for (const ThreadSnapshot& snapshot : snapshots) {
      if (snapshot.object == wanted) traces.set_element(i, new_stack_trace(snapshot.frames));
    }
  }
  return traces;
}

}  // namespace

extern "C" {

JNIEXPORT void JVM_StartThread(JNIEnv*, jobject self) {
  in_vm([&] { start_thread(handle_of(self)); });
}

JNIEXPORT jobject JVM_CurrentThread(JNIEnv*, jclass) {
  return in_vm([] { return Handle(Thread::current().current_object); });
}

// Only the early updates of 17 call this. Later ones read the field themselves.
JNIEXPORT jboolean JVM_IsThreadAlive(JNIEnv*, jobject self) {
  return in_vm([&] { return std::atomic_ref(handle_of(self)->field<Thread*>(known::thread_eetop)).load() != nullptr; });
}

JNIEXPORT void JVM_Yield(JNIEnv*, jclass) {
  if (current_thread_takes_turns()) return in_vm(yield_turn);
  sched_yield();
}

JNIEXPORT jboolean JVM_HoldsLock(JNIEnv*, jclass, jobject object) {
  return in_vm([&] { return holds_lock(Thread::current(), require_non_null(handle_of(object)).ref()); });
}

JNIEXPORT void JVM_SleepNanos(JNIEnv*, jclass, jlong nanoseconds) {
  in_vm([&] { sleep_for(nanoseconds, std::chrono::nanoseconds(1)); });
}

JNIEXPORT void JVM_Sleep(JNIEnv* env, jclass type, jlong time) {
  if (known::sleep_takes_nanoseconds) return JVM_SleepNanos(env, type, time);
  in_vm([&] { sleep_for(time, std::chrono::milliseconds(1)); });
}

JNIEXPORT int64_t* JVM_GetNextThreadIdOffset(JNIEnv*, jclass) { return &ClassLibrary::get().threads.next_id; }

JNIEXPORT void JVM_Interrupt(JNIEnv*, jobject self) {
  in_vm([&] { Thread::with_thread_of(handle_of(self), &Thread::wake_for_interrupt); });
}

// Linux schedules ordinary threads alike, so the priority is only the field.
JNIEXPORT void JVM_SetThreadPriority(JNIEnv*, jobject self, jint priority) {
  in_vm([&] { thread_fields(handle_of(self)).set<int32_t>(*known::thread_priority, priority); });
}

JNIEXPORT void JVM_SetNativeThreadName(JNIEnv*, jobject self, jstring name) {
  in_vm([&] {
    // The name of the process's first thread is that of the process.
    if (ref_of(self) == Thread::current().object && gettid() != getpid()) set_native_thread_name(handle_of(name));
  });
}

JNIEXPORT jobject JVM_GetAllThreads(JNIEnv*, jclass) {
  return in_vm([] {
    std::vector<Handle> threads;
    Thread::for_each([&](const Thread& thread) {
      if (is_platform_thread(thread)) threads.push_back(thread.java_object());
    });
    return new_array_with(known::Thread, threads);
  });
}

JNIEXPORT jobject JVM_DumpThreads(JNIEnv*, jclass, jobjectArray threads) {
  return in_vm([&] { return stack_traces_of(require_non_null(handle_of(threads))); });
}

// Unlike a dump, this leaves out what a Throwable would.
JNIEXPORT jobject JVM_GetStackTrace(JNIEnv*, jobject self) {
  return in_vm([&] {
    std::optional<ThreadSnapshot> snapshot = snapshot_thread(handle_of(self));
    if (!snapshot) return Handle();
    drop_hidden_frames(*snapshot);
    return new_stack_trace(std::span(snapshot->frames).first(std::min(snapshot->frames.size(), deepest_backtrace())));
  });
}

JNIEXPORT void JVM_StopThread(JNIEnv*, jobject self, jobject exception) {
  in_vm([&] { stop_thread(handle_of(self), require_non_null(handle_of(exception))); });
}

JNIEXPORT void JVM_SuspendThread(JNIEnv*, jobject self) {
  in_vm([&] { suspend_thread(handle_of(self)); });
}

JNIEXPORT void JVM_ResumeThread(JNIEnv*, jobject self) {
  in_vm([&] { Thread::with_thread_of(handle_of(self), resume_thread); });
}

}  // extern "C"
}  // namespace vm
