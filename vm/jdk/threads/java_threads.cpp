#include "jdk/threads/java_threads.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "base/memory/memory_reserve.hpp"
#include "base/os/native_thread.hpp"
#include "base/settings/options.hpp"
#include "heap/roots.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/signals/signals.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/monitors.hpp"
#include "runtime/objects.hpp"
#include "runtime/recording.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/service_threads.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread_fields.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

constexpr size_t native_name_length = 15;
constexpr const char* ending_a_thread = "while a thread ended";

ThreadCensus& census() { return ClassLibrary::get().threads.census; }

void set_native_thread(Handle thread_object, Thread* thread) {
  const uint32_t offset = known::thread_eetop;
  std::atomic_ref(thread_object->field<Thread*>(offset)).store(thread);
}

// Thread's constructor inherits from the current thread, which here is the very one being constructed. So the object
// gets a priority and becomes the current thread first.
Handle create_own_object(Handle group, const char* name) {
  Thread& thread = Thread::current();
  const Handle object = new_instance(known::Thread);
  if (const Handle fields = thread_fields(object)) fields.set<int32_t>(*known::thread_priority, normal_priority);
  set_native_thread(object, &thread);
  thread.set_object(object.ref());
  if (name != nullptr) {
    call_java(known::named_thread_constructor, {object, group, new_string(name)});
  } else {
    call_java(known::unnamed_thread_constructor, {object, group, Handle()});
  }
  thread.set_status(JavaStatus::runnable);
  return object;
}

void report_uncaught_exception(Handle thread_object) {
  vm_events().uncaught_exception.post();
  try {
    call_java(known::thread_dispatch_uncaught, {thread_object, take_pending_exception()});
  } catch (const JavaException&) {
    const UnfailingAllocation unfailing(ending_a_thread);
    std::fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
                 take_pending_exception().klass()->external_name().c_str(),
                 string_text(thread_object.get_ref(known::thread_name)).c_str());
  }
  vm_events().uncaught_exception_handled.post();
}

void* run_thread(void* started) {
  auto& thread = *static_cast<Thread*>(started);
  thread.attach();
  in_vm([&] {
    const Handle object = thread.java_object();
    note_thread_runs(object);
    set_native_thread_name(object.get_ref(known::thread_name));
    vm_events().java_thread_runs.post();
    if (const std::function<void()>& body = JniThread::of(thread).body) return body();
    const bool was_stopped = known::threads_can_be_stopped && object.get<bool>(known::thread_stillborn);
    if (!was_stopped) call_virtual(known::thread_run, {object});
  });
  end_current_thread();
  note_thread_ends();
  return nullptr;
}

bool create_native_thread(size_t stack_size, void* (*body)(void*), void* argument) {
  const bool is_deep = options().schedule.has_clock;
  return start_java_native_thread(stack_size, Thread::native_stack_reserve, is_deep, body, argument) == 0;
}

[[noreturn]] void throw_no_more_threads() {
  if (Recording::exists()) Recording::get().give_up("the system has no more threads to give");
  throw_out_of_memory("unable to create native thread: possibly out of memory or process/resource limits reached");
}

Thread* try_to_create_thread(size_t stack_size) {
  try {
    Thread* thread = Thread::create(stack_size);
    if (Boundary::exists() && Thread::current_or_null() != nullptr) Boundary::get().note_new_thread(*thread);
    return thread;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

bool attach_as(Thread* thread, ThreadWish wish) {
  unblock_vm_signals();
  thread->attach();
  if (Boundary::exists()) Boundary::get().note_attaching(wish);
  const jint status = status_in_vm([&] {
    const Handle group = Handle::of_cell(wish.group != nullptr ? wish.group : ClassLibrary::get().threads.main_group);
    const Handle object = create_own_object(group, wish.name);
    thread_fields(object).set<bool>(*known::thread_daemon, wish.is_daemon);
    if (known::groups_list_their_threads) call_java(known::group_add, {group, object});
    census().add(object);
    vm_events().java_thread_runs.post();
  });
  if (status != JNI_OK) {
    if (thread->object != Ref::null) set_native_thread(Handle::of_cell(&thread->object), nullptr);
    Thread::destroy(thread);
    return false;
  }
  enter_native(*thread);
  return true;
}

}  // namespace

void create_main_thread() {
  initialize_class(known::ThreadGroup);
  const Handle system = construct(known::system_group_constructor);
  const Handle main = construct(known::main_group_constructor, {system, new_string("main")});
  ThreadRecords& records = ClassLibrary::get().threads;
  records.system_group = new_global_root(system);
  records.main_group = new_global_root(main);
  initialize_class(known::Thread);
  // Loaded now, because its fields are read at times when no class may be loaded.
  if (known::thread_has_holder) known::ThreadHolder.get();
  census().add(create_own_object(main, "main"));
}

void start_thread(Handle thread_object, std::function<void()> body) {
  const auto wish = thread_fields(thread_object).get<int64_t>(*known::thread_stack_size);
  constexpr size_t largest_stack = 64 * gigabyte;
  size_t stack_size = wish > 0 ? std::min<size_t>(wish, largest_stack) : options().stack_size;
  if (wish > 0 && options().recording.is_replayed) stack_size = Thread::roomy_stack_size(stack_size);
  Thread* thread = try_to_create_thread(stack_size);
  if (thread == nullptr) throw_no_more_threads();
  if (body) JniThread::of(*thread).body = std::move(body);
  thread->set_object(thread_object.ref());
  thread->set_status(JavaStatus::runnable);
  set_native_thread(thread_object, thread);
  census().add(thread_object);
  vm_events().thread_starts.post(*thread);
  before_thread_starts(thread_object);
  if (create_native_thread(stack_size, run_thread, thread)) return after_thread_started(thread_object);

  census().remove(thread_object, 0);
  set_native_thread(thread_object, nullptr);
  thread_fields(thread_object).set<int32_t>(*known::thread_status, 0);
  Thread::destroy(thread);
  throw_no_more_threads();
}

void send_exception(Thread& thread, Handle exception) {
  thread.run_at_next_poll([root = new_global_root(exception)] {
    const Handle thrown(*root);
    delete_global_root(root);
    throw_exception(thrown);
  });
  thread.java_object().set<bool>(known::thread_interrupted, true);
  thread.wake_for_interrupt();
}

bool attach_current_thread(const ThreadWish& wish) {
  Thread* thread = try_to_create_thread(options().stack_size);
  if (thread == nullptr || !attach_as(thread, wish)) return false;
  if (Boundary::exists()) Boundary::get().return_to_native_code();
  return true;
}

// The Thread is made here, so that its identity hashes and its first turn do not depend on when the system runs it.
bool start_vm_thread(const ThreadWish& wish, void (*body)(bool is_attached)) {
  struct Start {
    Thread* thread;
    ThreadWish wish;
    void (*body)(bool);
  };
  auto start = std::make_unique<Start>(Start{nullptr, wish, body});
  start->thread = try_to_create_thread(options().stack_size);
  if (start->thread == nullptr) return false;
  const auto run = [](void* argument) -> void* {
    const std::unique_ptr<Start> own(static_cast<Start*>(argument));
    own->body(attach_as(own->thread, own->wish));
    return nullptr;
  };
  if (create_native_thread(options().stack_size, run, start.get())) return start.release() != nullptr;
  Thread::destroy(start->thread);
  return false;
}

void end_current_thread() {
  Thread& thread = Thread::current();
  const Handle object = Handle::of_cell(&thread.object);
  if (thread.pending_exception != Ref::null) {
    const HandleScope scope;
    report_uncaught_exception(object);
  }
  in_vm([&] { call_java(known::thread_exit, {object}); });
  thread.pending_exception = Ref::null;
  in_vm([] { vm_events().java_thread_ends.post(); });
  abandon_current_thread();
}

void abandon_current_thread() {
  const UnfailingAllocation unfailing(ending_a_thread);
  Thread& thread = Thread::current();
  {
    const HandleScope scope;
    const Handle object = thread.java_object();
    const ObjectLock lock(object);
    thread.set_status(JavaStatus::terminated);
    set_native_thread(object, nullptr);
    census().remove(object, thread.allocation.allocated_bytes());
    notify_all(object);
  }
  Thread::destroy(&thread);
}

void wait_for_other_user_threads() { census().wait_for_user_threads(Thread::current_or_null() != nullptr ? 1 : 0); }

void freeze_other_threads() {
  if (current_thread_takes_turns()) return end_all_turns();
  stop_the_world([] {
    std::vector<Thread*> others;
    Thread::for_each([&](Thread& thread) {
      if (&thread != &Thread::current()) others.push_back(&thread);
    });
    for (Thread* thread : others) {
      thread->run_at_next_poll([] {
        const SafeRegion safe;
        for (;;) pause();
      });
    }
  });
}

void set_native_thread_name(Handle name) {
  pthread_setname_np(pthread_self(), string_text(name).substr(0, native_name_length).c_str());
}

}  // namespace vm
