// Perf, ScopedMemoryAccess, VectorSupport and NativeEntryPoint, of jdk.internal, and the DiagnosticCommand bean.
#include <algorithm>
#include <thread>

#include "heap/roots.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/class_library.hpp"
#include "jdk/management/commands.hpp"
#include "jdk/management/counters.hpp"
#include "jdk/system/clocks.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/frames.hpp"
#include "runtime/recording.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

int64_t ticks_since_start() { return recorded(ClassLibrary::get().launch.start_time.uptime_nanoseconds()); }
int64_t ticks_per_second() { return nanoseconds_per_second; }

bool is_accessing(const Thread& thread, const Klass* accessor) {
  for (FrameIterator frames(thread); !frames.done(); frames.next()) {
    const Method& method = *frames->method;
    if (method.holder() == accessor && !method.name().view().starts_with("closeScope")) return true;
  }
  return false;
}

// The scope is marked already, so an access that starts from now on fails. This waits for those under way, until it
// has seen each thread outside ScopedMemoryAccess once.
bool close_scope(Handle self) {
  std::vector<const Thread*> accessing;
  for (bool is_first = true;; is_first = false) {
    const std::vector<const Thread*> suspects = std::exchange(accessing, {});
    stop_the_world([&] {
      Thread::for_each([&](const Thread& thread) {
        const bool is_suspect = is_first || std::ranges::count(suspects, &thread) != 0;
        if (is_suspect && is_accessing(thread, self.klass())) accessing.push_back(&thread);
      });
    });
    if (accessing.empty()) break;
    if (current_thread_takes_turns()) {
      yield_turn();
    } else {
      const SafeRegion safe;
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  }
  return true;
}

// The library then takes its smallest shape and its scalar code.
int32_t no_vector_lanes() { return -1; }
Handle no_vector_features() { return new_string(""); }

void refuse_foreign_linker() {
  throw_new(known::UnsupportedOperationException, "Codelet VM does not support the incubating foreign linker");
}

// clang-format off
constexpr Builtin internal_table[] = {
    {"jdk/internal/perf/Perf", "registerNatives", nullptr, builtin<nothing_to_register>},
    {"jdk/internal/perf/Perf", "createLong", nullptr, builtin<create_long_counter>},
    {"jdk/internal/perf/Perf", "createByteArray", nullptr, builtin<create_string_counter>},
    {"jdk/internal/perf/Perf", "highResCounter", nullptr, builtin<ticks_since_start>},
    {"jdk/internal/perf/Perf", "highResFrequency", nullptr, builtin<ticks_per_second>},
    {"jdk/internal/perf/Perf", "attach", nullptr, builtin<attach_counters_as>},
    {"jdk/internal/perf/Perf", "attach0", nullptr, builtin<attach_counters>},
    {"jdk/internal/perf/Perf", "detach", nullptr, builtin<detach_counters>},
    {"jdk/internal/misc/ScopedMemoryAccess", "registerNatives", nullptr, builtin<nothing_to_register>},
    {"jdk/internal/misc/ScopedMemoryAccess", "closeScope0", nullptr, builtin<close_scope>},
    {"jdk/internal/vm/vector/VectorSupport", "registerNatives", nullptr, builtin<nothing_to_register>},
    {"jdk/internal/vm/vector/VectorSupport", "getMaxLaneCount", nullptr, builtin<no_vector_lanes>},
    {"jdk/internal/vm/vector/VectorSupport", "getCPUFeatures", nullptr, builtin<no_vector_features>},
    {"jdk/internal/invoke/NativeEntryPoint", "registerNatives", nullptr, builtin<nothing_to_register>},
    {"jdk/internal/invoke/NativeEntryPoint", "vmStorageToVMReg", nullptr, builtin<refuse_foreign_linker>},
    {"com/sun/management/internal/DiagnosticCommandImpl", "executeDiagnosticCommand", nullptr, builtin<execute_bean_command>},
};
// clang-format on

}  // namespace

std::span<const Builtin> internal_builtins() { return internal_table; }

}  // namespace vm
