// Perf, ScopedMemoryAccess, VectorSupport and NativeEntryPoint, of jdk.internal.
#include <algorithm>
#include <array>
#include <bit>

#include "heap/roots.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/clocks.hpp"
#include "object/klass.hpp"
#include "object/known_library.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/frames.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

// No other process reads the counters, so they live in the heap.
Handle counter_buffer(Handle bytes) { return call_java(known::wrap_bytes, {bytes}).handle(); }

Handle create_long(Handle /*self*/, Handle name, int32_t /*variability*/, int32_t /*units*/, int64_t value) {
  require_non_null(name);
  return counter_buffer(new_byte_array(std::bit_cast<std::array<uint8_t, sizeof value>>(value)));
}

Handle create_byte_array(Handle /*self*/, Handle name, int32_t /*variability*/, int32_t /*units*/, Handle value,
                         int32_t capacity) {
  require_non_null(name);
  const Handle bytes = new_array_of(BasicType::byte, capacity);
  copy_array(value, 0, bytes, 0, std::min(require_non_null(value).length(), capacity));
  return counter_buffer(bytes);
}

int64_t ticks_per_second() { return nanoseconds_per_second; }

void refuse_shared_counters() {
  throw_new(known::UnsupportedOperationException, "Codelet VM does not share performance counters between processes");
}

// Each access passes its scope as an argument. A number that happens to equal it only makes the close fail.
bool is_accessing(const Thread& thread, const Klass* accessor, Ref scope) {
  for (FrameIterator frames(thread); !frames.done(); frames.next()) {
    if (frames->method->holder() != accessor) continue;
    const std::span<const Slot> arguments(frames->slots, frames->method->argument_slots());
    if (!frames->method->flags().is_native() && frames->method->name() != "closeScope" &&
        std::find(arguments.begin(), arguments.end(), to_slot(scope)) != arguments.end()) {
      return true;
    }
  }
  return false;
}

// False if another thread is in the middle of an access to the scope's memory.
bool close_scope(Handle self, Handle scope, Handle /*error*/) {
  bool is_in_use = false;
  stop_the_world([&] {
    Thread::for_each([&](const Thread& thread) { is_in_use |= is_accessing(thread, self.klass(), scope.ref()); });
  });
  return !is_in_use;
}

// The library then takes its smallest shape and its scalar code.
int32_t no_vector_lanes() { return -1; }

void refuse_foreign_linker() {
  throw_new(known::UnsupportedOperationException, "Codelet VM does not support the incubating foreign linker");
}

// clang-format off
constexpr Builtin internal_table[] = {
    {"jdk/internal/perf/Perf", "registerNatives", nullptr, builtin<nothing_to_register>},
    {"jdk/internal/perf/Perf", "createLong", nullptr, builtin<create_long>},
    {"jdk/internal/perf/Perf", "createByteArray", nullptr, builtin<create_byte_array>},
    {"jdk/internal/perf/Perf", "highResCounter", nullptr, builtin<uptime_nanoseconds>},
    {"jdk/internal/perf/Perf", "highResFrequency", nullptr, builtin<ticks_per_second>},
    {"jdk/internal/perf/Perf", "attach", nullptr, builtin<refuse_shared_counters>},
    {"jdk/internal/perf/Perf", "detach", nullptr, builtin<refuse_shared_counters>},
    {"jdk/internal/misc/ScopedMemoryAccess", "registerNatives", nullptr, builtin<nothing_to_register>},
    {"jdk/internal/misc/ScopedMemoryAccess", "closeScope0", nullptr, builtin<close_scope>},
    {"jdk/internal/vm/vector/VectorSupport", "registerNatives", nullptr, builtin<nothing_to_register>},
    {"jdk/internal/vm/vector/VectorSupport", "getMaxLaneCount", nullptr, builtin<no_vector_lanes>},
    {"jdk/internal/invoke/NativeEntryPoint", "registerNatives", nullptr, builtin<nothing_to_register>},
    {"jdk/internal/invoke/NativeEntryPoint", "vmStorageToVMReg", nullptr, builtin<refuse_foreign_linker>},
};
// clang-format on

}  // namespace

std::span<const Builtin> internal_builtins() { return internal_table; }

}  // namespace vm
