// ThreadMXBean: states, stacks, locks, deadlocks, processor time and allocation.
#include <pthread.h>

#include <algorithm>
#include <ctime>
#include <unordered_map>

#include "base/settings/options.hpp"
#include "heap/heap.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/interface.hpp"
#include "jdk/objects/array_building.hpp"
#include "jdk/stacks/stack_traces.hpp"
#include "jdk/system/clocks.hpp"
#include "jdk/threads/deadlocks.hpp"
#include "jdk/threads/thread_snapshot.hpp"
#include "object/known_library.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"
#include "runtime/recording.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

constexpr int64_t unmeasured = -1;

int64_t measured_milliseconds(WaitTime::Clock::duration time) {
  return Runtime::get().threads.measures_wait_times
             ? recorded(std::chrono::duration_cast<std::chrono::milliseconds>(time).count())
             : unmeasured;
}

Handle new_thread_info(const ThreadSnapshot& thread, bool with_monitors) {
  constexpr int32_t suspended_bit = 0x100000;
  constexpr int32_t native_bit = 0x400000;
  // A carrier is shown as waiting for the virtual thread that it runs.
  const Handle carried = thread.carried.empty() ? Handle() : thread.carried.front().object;
  const int32_t state = static_cast<int32_t>(carried ? JavaStatus::waiting : thread.status) |
                        (thread.is_suspended ? suspended_bit : 0) | (thread.is_in_native ? native_bit : 0);
  const auto count = static_cast<int32_t>(with_monitors ? thread.monitors.size() : 0);
  const Handle monitors = new_array_of(known::Object, count);
  const Handle depths = new_array_of(BasicType::int_, count);
  for (int32_t i = 0; i < count; i++) {
    monitors.set_element(i, thread.monitors[i].object);
    depths->elements<int32_t>()[i] = thread.monitors[i].depth;
  }
  return construct(known::thread_info_constructor,
                   {thread.object, state, carried ? carried : thread.blocker, carried ? carried : thread.blocker_owner,
                    thread.blocked_count, measured_milliseconds(thread.blocked_time), thread.waited_count,
                    measured_milliseconds(thread.waited_time), new_stack_trace(thread.frames), monitors, depths,
                    new_array_with(known::Object, thread.synchronizers)});
}

// Leaves null where no live thread has the identifier.
void fill_thread_infos(Handle infos, Handle ids, std::span<const ThreadSnapshot> threads, bool with_monitors) {
  std::unordered_map<int64_t, const ThreadSnapshot*> by_id;
  for (const ThreadSnapshot& thread : threads) by_id[thread.id()] = &thread;
  for (int32_t i = 0; i < infos.length(); i++) {
    const HandleScope scope;
    const auto found = by_id.find(ids ? ids->elements<int64_t>()[i] : threads[i].id());
    if (found != by_id.end()) infos.set_element(i, new_thread_info(*found->second, with_monitors));
  }
}

size_t frame_limit_of(jint max_frames) { return max_frames < 0 ? all_frames : max_frames; }

Handle matching_array(jobject results, Handle ids) {
  const Handle array = require_non_null(handle_of(results));
  if (array.length() != require_non_null(ids).length()) {
    throw_new(known::IllegalArgumentException, "there must be one result for each thread identifier");
  }
  return array;
}

jint thread_info(JNIEnv*, jlongArray ids, jint max_frames, jobjectArray infos) {
  return status_in_vm([&] {
    const Handle results = matching_array(infos, handle_of(ids));
    fill_thread_infos(results, handle_of(ids), snapshot_threads({.max_frames = frame_limit_of(max_frames)}), false);
  });
}

// Without identifiers, all threads.
jobject dump_threads(JNIEnv*, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers, jint max_frames) {
  return in_vm([&] {
    const std::vector<ThreadSnapshot> threads =
        snapshot_threads({.max_frames = frame_limit_of(max_frames), .with_synchronizers = with_synchronizers != 0});
    const Handle wanted = handle_of(ids);
    const Handle infos =
        new_array_of(known::ThreadInfo, wanted ? wanted.length() : static_cast<int32_t>(threads.size()));
    fill_thread_infos(infos, wanted, threads, with_monitors);
    return infos;
  });
}

jobject deadlocks(JNIEnv*, jboolean monitors_only) {
  return in_vm([&] {
    const std::vector<ThreadSnapshot> threads = snapshot_threads({});
    std::vector<Handle> stuck;
    for (const Deadlock& cycle :
         find_deadlocks(threads, monitors_only ? Locks::monitors : Locks::monitors_and_synchronizers)) {
      for (const ThreadSnapshot* thread : cycle) stuck.push_back(thread->object);
    }
    return stuck.empty() ? Handle() : new_array_with(known::Thread, stuck);
  });
}

jobject monitor_deadlocks(JNIEnv* env) { return deadlocks(env, JNI_TRUE); }

using Measure = int64_t (*)(const Thread&);

int64_t allocated_bytes(const Thread& thread) { return static_cast<int64_t>(thread.allocation.allocated_bytes()); }

template <bool with_system>
int64_t processor_time(const Thread& thread) {
  if (options().schedule.time_follows_ticks) {
    Thread::current().clock.settle();
    return static_cast<int64_t>(thread.clock.ticks());
  }
  if (thread.os_thread == pthread_t{}) return 0;  // Started, but not yet run.
  clockid_t clock = 0;
  if (pthread_getcpuclockid(thread.os_thread, &clock) != 0) return unmeasured;
  // The low bits of one of Linux's processor clocks say what it counts.
  constexpr clockid_t kind_mask = 3;
  constexpr clockid_t user_time_only = 1;
  timespec time{};
  if (clock_gettime(with_system ? clock : (clock & ~kind_mask) | user_time_only, &time) != 0) return unmeasured;
  return time.tv_sec * nanoseconds_per_second + time.tv_nsec;
}

Measure time_measure(bool with_system) { return with_system ? processor_time<true> : processor_time<false>; }

// 0 is the current thread.
int64_t measure_thread(int64_t id, Measure measure) {
  if (id == 0) return recorded(measure(Thread::current()));
  int64_t value = unmeasured;
  Thread::for_each([&](const Thread& thread) {
    if (is_platform_thread(thread) && Handle::of_cell(&thread.object).get<int64_t>(known::thread_id) == id) {
      value = measure(thread);
    }
  });
  return recorded(value);
}

void measure_threads(jlongArray ids, jlongArray values, Measure measure) {
  in_vm([&] {
    const Handle wanted = handle_of(ids);
    const Handle results = matching_array(values, wanted);
    for (int32_t i = 0; i < wanted.length(); i++) {
      results->elements<int64_t>()[i] = measure_thread(wanted->elements<int64_t>()[i], measure);
    }
  });
}

jlong cpu_time(JNIEnv*, jlong id, jboolean with_system) {
  return in_vm([&] { return measure_thread(id, time_measure(with_system)); });
}

jlong total_cpu_time(JNIEnv* env, jlong id) { return cpu_time(env, id, JNI_TRUE); }

void cpu_times(JNIEnv*, jlongArray ids, jlongArray times, jboolean with_system) {
  measure_threads(ids, times, time_measure(with_system));
}

jlong allocated_by_thread(JNIEnv*, jlong id) {
  return in_vm([&] { return measure_thread(id, allocated_bytes); });
}

void allocated_by_threads(JNIEnv*, jlongArray ids, jlongArray sizes) { measure_threads(ids, sizes, allocated_bytes); }

jlong allocated_by_all_threads(JNIEnv*) {
  return in_vm([] {
    auto total = static_cast<int64_t>(ClassLibrary::get().threads.census.counts().bytes_of_ended);
    Thread::for_each([&](const Thread& thread) { total += is_visible_to_java(thread) ? allocated_bytes(thread) : 0; });
    return recorded(total);
  });
}

// Collections run on the thread that asks for them, so the VM has no threads of its own to list.
jint internal_thread_times(JNIEnv*, jobjectArray, jlongArray) { return 0; }

}  // namespace

void add_thread_functions(ManagementTable& table) {
  table.thread_info = thread_info;
  table.dump_threads = dump_threads;
  table.deadlocks = deadlocks;
  table.monitor_deadlocks = monitor_deadlocks;
  table.cpu_time = cpu_time;
  table.total_cpu_time = total_cpu_time;
  table.cpu_times = cpu_times;
  table.allocated_by_thread = allocated_by_thread;
  table.allocated_by_threads = allocated_by_threads;
  table.allocated_by_all_threads = allocated_by_all_threads;
  table.internal_thread_times = internal_thread_times;
}

}  // namespace vm
