// JVMTI: system properties, timers, and the table of JNI's functions.
#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <ctime>

#include "base/settings/settings.hpp"
#include "heap/heap.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/jni/table.hpp"
#include "jdk/system/vm_properties.hpp"
#include "loader/loading.hpp"
#include "service/jvmti/agents.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

// Each name once, with its last value.
std::map<std::string, std::string> properties_for_agents() {
  std::map<std::string, std::string> all;
  for (auto& [name, value] : vm_properties(Registry::get().run_options(), Agents::get().property_facts()))
    all[name] = std::move(value);
  return all;
}

void get_system_properties(jint& count, char**& names) {
  give_list(properties_for_agents(), count, names, [](const auto& each, char*& name) { name = new_text(each.first); });
}

void get_system_property(std::string_view name, char*& value) {
  const std::map<std::string, std::string> all = properties_for_agents();
  const auto found = all.find(std::string(name));
  require(found != all.end(), JVMTI_ERROR_NOT_AVAILABLE);
  value = new_text(found->second);
}

// Without a value, it only asks whether the property could be set.
void set_system_property(std::string_view name, const char* value) {
  require(!name.starts_with("java.vm."), JVMTI_ERROR_NOT_AVAILABLE);
  if (value != nullptr) Registry::get().early_options->properties.emplace_back(name, value);
}

jlong nanoseconds_on(clockid_t clock) {
  timespec time{};
  require(clock_gettime(clock, &time) == 0, JVMTI_ERROR_THREAD_NOT_ALIVE);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

template <jvmtiTimerKind kind>
void get_timer_info(jvmtiTimerInfo& info) {
  info = {.max_value = -1,
          .may_skip_forward = false,
          .may_skip_backward = false,
          .kind = kind,
          .reserved1 = 0,
          .reserved2 = 0};
}

void get_elapsed_time(jlong& time) { time = nanoseconds_on(CLOCK_MONOTONIC); }

void get_own_processor_time(jlong& time) { time = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID); }

void get_processor_time(ThreadObject thread, jlong& time) {
  bool is_alive = false;
  Thread::with_thread_of(thread.object, [&](const Thread& target) {
    clockid_t clock{};
    const bool has_begun = target.os_thread != pthread_t{} && pthread_getcpuclockid(target.os_thread, &clock) == 0;
    time = has_begun ? nanoseconds_on(clock) : 0;
    is_alive = true;
  });
  require(is_alive, JVMTI_ERROR_THREAD_NOT_ALIVE);
}

void get_available_processors(jint& count) {
  count = Settings::exists() ? Settings::get().machine.processors()
                             : MachineShare(Registry::get().run_options()).processors();
}

// The VM reports nothing under the other two.
void set_verbose_flag(jvmtiVerboseFlag flag, jboolean is_on) {
  require(flag == JVMTI_VERBOSE_OTHER || flag == JVMTI_VERBOSE_GC || flag == JVMTI_VERBOSE_CLASS ||
              flag == JVMTI_VERBOSE_JNI,
          JVMTI_ERROR_ILLEGAL_ARGUMENT);
  if (Options* early = Registry::get().early_options) {
    if (flag == JVMTI_VERBOSE_CLASS) early->verbose_class = is_on;
    if (flag == JVMTI_VERBOSE_GC) early->verbose_gc = is_on;
  } else {
    if (flag == JVMTI_VERBOSE_CLASS) set_verbose_class(is_on);
    if (flag == JVMTI_VERBOSE_GC) Heap::get().is_verbose = is_on;
  }
}

void get_jni_functions(jniNativeInterface*& table) {
  table = static_cast<jniNativeInterface*>(allocate_bytes(size_of_jni_table()));
  std::memcpy(table, &jni_functions(), size_of_jni_table());
}

// A recording has a table of its own.
void set_jni_functions(const jniNativeInterface& table) {
  require(!Boundary::exists(), JVMTI_ERROR_ACCESS_DENIED);
  stop_the_world([&] { replace_jni_functions(table); });
}

}  // namespace

void add_system_functions(FunctionTable& table) {
  using enum Capability;
  constexpr Rules on_load{1U << JVMTI_PHASE_ONLOAD, Rules::Side::anywhere};
  constexpr Rules of_own_thread = after_start.on(Rules::Side::anywhere);
  table.GetSystemProperties = entry<get_system_properties, on_load_or_live>;
  table.GetSystemProperty = entry<get_system_property, on_load_or_live>;
  table.SetSystemProperty = entry<set_system_property, on_load>;
  table.GetTimerInfo = entry<get_timer_info<JVMTI_TIMER_ELAPSED>, at_any_time>;
  table.GetTime = entry<get_elapsed_time, at_any_time>;
  table.GetCurrentThreadCpuTimerInfo =
      entry<get_timer_info<JVMTI_TIMER_TOTAL_CPU>, of_own_thread, get_current_thread_cpu_time>;
  table.GetCurrentThreadCpuTime = entry<get_own_processor_time, of_own_thread, get_current_thread_cpu_time>;
  table.GetThreadCpuTimerInfo = entry<get_timer_info<JVMTI_TIMER_TOTAL_CPU>, when_live, get_thread_cpu_time>;
  table.GetThreadCpuTime = entry<get_processor_time, when_live, get_thread_cpu_time>;
  table.GetAvailableProcessors = entry<get_available_processors, at_any_time>;
  table.SetVerboseFlag = entry<set_verbose_flag, at_any_time>;
  table.GetJNIFunctionTable = entry<get_jni_functions, after_start>;
  table.SetJNIFunctionTable = entry<set_jni_functions, after_start>;
}

}  // namespace vm::jvmti
