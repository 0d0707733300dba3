// The management interface's table, with the counters and switches that belong to no one bean.
#include "jdk/management/interface.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/settings/settings.hpp"
#include "heap/heap.hpp"
#include "heap/roots.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/memory.hpp"
#include "jdk/system/clocks.hpp"
#include "loader/loading.hpp"
#include "object/known_releases.hpp"
#include "opto/compiler.hpp"
#include "runtime/runtime.hpp"
#include "runtime/safepoint.hpp"

namespace vm {
namespace {

constexpr int64_t unknown = -1;

jint version(JNIEnv*) { return *known::management_version; }

jint optional_support(JNIEnv*, uint32_t* bits) {
  constexpr uint32_t memory_thresholds = 1 << 0;
  constexpr uint32_t compile_time = 1 << 1;
  constexpr uint32_t contention_timing = 1 << 2;
  constexpr uint32_t own_cpu_time = 1 << 3;
  constexpr uint32_t others_cpu_time = 1 << 4;
  constexpr uint32_t monitor_usage = 1 << 5;
  constexpr uint32_t synchronizer_usage = 1 << 6;
  constexpr uint32_t allocated_memory = 1 << 7;
  constexpr uint32_t diagnostic_commands = 1 << 8;
  *bits = memory_thresholds | compile_time | contention_timing | own_cpu_time | others_cpu_time | monitor_usage |
          synchronizer_usage | allocated_memory | diagnostic_commands;
  return JNI_OK;
}

int64_t value_of(Handle bean, LongAttribute attribute) {
  ClassLibrary& library = ClassLibrary::get();
  const ThreadCounts threads = library.threads.census.counts();
  const StartTime& start = library.launch.start_time;
  switch (attribute) {
    case LongAttribute::classes_loaded: return static_cast<int64_t>(defined_class_count());
    case LongAttribute::classes_unloaded: return static_cast<int64_t>(LoaderData::unloaded_class_count());
    case LongAttribute::threads_started: return threads.started;
    case LongAttribute::threads_live: return threads.live;
    case LongAttribute::threads_peak: return threads.peak;
    case LongAttribute::threads_daemon: return threads.daemons;
    case LongAttribute::start_time: return start.milliseconds_of_epoch;
    case LongAttribute::compile_time:
      return std::chrono::duration_cast<std::chrono::milliseconds>(Compiler::get().queue.time_spent()).count();
    case LongAttribute::collection_time:
      return static_cast<int64_t>(totals_of_collector(bean).nanoseconds) / nanoseconds_per_millisecond;
    case LongAttribute::collection_count: return static_cast<int64_t>(totals_of_collector(bean).count);
    case LongAttribute::uptime: return start.uptime_milliseconds_at(nano_time());
    case LongAttribute::flag_count: return static_cast<int64_t>(library.launch.read_flags().size());
    case LongAttribute::process_id: return getpid();
    case LongAttribute::physical_memory: return static_cast<int64_t>(Settings::get().machine.memory());
    case LongAttribute::collector_attribute_count: return 1;
  }
  return unknown;
}

jlong long_attribute(JNIEnv*, jobject bean, LongAttribute attribute) {
  return in_vm([&] { return value_of(handle_of(bean), attribute); });
}

jint long_attributes(JNIEnv* env, jobject bean, const LongAttribute* attributes, jint count, jlong* values) {
  jint known_count = 0;
  for (jint i = 0; i < count; i++) {
    values[i] = long_attribute(env, bean, attributes[i]);
    if (values[i] != unknown) known_count++;
  }
  return known_count;
}

jboolean get_switch(JNIEnv*, Switch which) {
  switch (which) {
    case Switch::verbose_gc: return Heap::get().is_verbose;
    case Switch::verbose_class: return is_verbose_class();
    case Switch::contention_timing: return Runtime::get().threads.measures_wait_times;
    case Switch::cpu_time: return ClassLibrary::get().management.measures_cpu_time;
    case Switch::allocated_memory: return ClassLibrary::get().management.measures_allocation;
    default: return JNI_FALSE;
  }
}

// The times count from when it was last turned on.
void set_contention_timing(bool on) {
  stop_the_world([on] {
    Runtime::get().threads.measures_wait_times = on;
    Thread::for_each([](Thread& thread) {
      thread.blocked_time.reset();
      thread.waited_time.reset();
    });
  });
}

// Returns the earlier setting.
jboolean set_switch(JNIEnv* env, Switch which, jboolean on) {
  const jboolean was_on = get_switch(env, which);
  if (was_on == on) return was_on;
  in_vm([&] {
    switch (which) {
      case Switch::verbose_gc: Heap::get().is_verbose = on; break;
      case Switch::contention_timing: set_contention_timing(on); break;
      case Switch::verbose_class: set_verbose_class(on); break;
      case Switch::cpu_time: ClassLibrary::get().management.measures_cpu_time = on; break;
      case Switch::allocated_memory: ClassLibrary::get().management.measures_allocation = on; break;
    }
  });
  return was_on;
}

jboolean reset_statistic(JNIEnv*, jvalue subject, Statistic statistic) {
  switch (statistic) {
    case Statistic::peak_thread_count: ClassLibrary::get().threads.census.reset_peak(); return JNI_TRUE;
    case Statistic::peak_pool_usage:
      in_vm([&] { Heap::get().log.reset_peak_usage(generation_of_pool(handle_of(subject.l))); });
      return JNI_TRUE;
  }
  return JNI_FALSE;
}

ManagementTable make_management_table() {
  ManagementTable table{};
  table.version = version;
  table.optional_support = optional_support;
  table.long_attribute = long_attribute;
  table.long_attributes = long_attributes;
  table.get_switch = get_switch;
  table.set_switch = set_switch;
  table.reset_statistic = reset_statistic;
  add_memory_functions(table);
  add_notice_functions(table);
  add_thread_functions(table);
  add_flag_functions(table);
  add_command_functions(table);
  return table;
}

using ManagementSlots = std::array<void*, sizeof(ManagementTable) / sizeof(void*) + 1>;

// Later releases move allocated_by_all_threads up to just before allocated_by_thread, and leave its old slot empty.
ManagementSlots lay_out(const ManagementTable& table) {
  ManagementSlots slots{};
  std::memcpy(slots.data(), &table, sizeof table);
  if (known::management_has_later_layout) {
    constexpr size_t from = offsetof(ManagementTable, allocated_by_all_threads) / sizeof(void*);
    constexpr size_t to = offsetof(ManagementTable, allocated_by_thread) / sizeof(void*);
    std::shift_right(slots.begin() + to, slots.end(), 1);
    slots[to] = std::exchange(slots[from + 1], nullptr);
  }
  return slots;
}

}  // namespace

extern "C" JNIEXPORT const void* JVM_GetManagement(jint wanted_version) {
  static const ManagementSlots slots = lay_out(make_management_table());
  return wanted_version == *known::management_version ? slots.data() : nullptr;
}

}  // namespace vm
