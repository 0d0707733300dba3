// The rest of jdk.internal.misc.Unsafe: layout, classes, native memory and parking.
#include <algorithm>
#include <cstdlib>
#include <span>

#include "interp/costs/allocations.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/objects/instantiation.hpp"
#include "jdk/objects/mirrors.hpp"
#include "jdk/reflect/member_objects.hpp"
#include "jdk/system/clocks.hpp"
#include "loader/defining.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/recording.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

const Field& field_reflected_by(Handle reflected, bool is_static) {
  const Field& field = *field_of_reflected(require_non_null(reflected));
  if (field.flags.is_static() != is_static) throw_new(known::IllegalArgumentException);
  return field;
}

int64_t object_field_offset(Handle /*self*/, Handle field) { return field_reflected_by(field, false).offset; }
int64_t static_field_offset(Handle /*self*/, Handle field) { return field_reflected_by(field, true).offset; }
Handle holder_of_static(Handle /*self*/, Handle field) { return field_reflected_by(field, true).holder->mirror(); }

int64_t named_field_offset(Handle /*self*/, Handle holder, Handle name) {
  const std::string text = string_text(require_non_null(name));
  const Field* field = klass_of(holder)->find_field(CountedSymbol(text));
  if (field == nullptr || field->is_injected()) throw_new(known::InternalError, text);
  return field->offset;
}

const Klass& array_class_at(Handle mirror) {
  const Klass& klass = *klass_of(mirror);
  if (!klass.is_array()) throw_new(known::IllegalArgumentException, klass.external_name() + " is not an array class");
  return klass;
}

int32_t array_base_offset(Handle /*self*/, Handle mirror) {
  array_class_at(mirror);
  return Object::elements_offset;
}

int32_t array_index_scale(Handle /*self*/, Handle mirror) { return 1 << array_class_at(mirror).element_shift; }

bool should_be_initialized(Handle /*self*/, Handle mirror) { return !klass_of(mirror)->is_initialized(); }

void ensure_class_initialized(Handle /*self*/, Handle mirror) { initialize_class(klass_of(mirror)); }

Handle allocate_instance(Handle /*self*/, Handle mirror) { return count_allocation(instantiate(klass_of(mirror))); }

Handle define(Handle /*self*/, Handle name, Handle bytes, int32_t offset, int32_t length, Handle loader,
              Handle domain) {
  if (offset < 0 || length < 0 || length > require_non_null(bytes).length() - offset) {
    throw_new(known::ArrayIndexOutOfBoundsException);
  }
  const uint8_t* first = bytes->elements<uint8_t>() + offset;
  const std::string slashed = name ? with_slashes(string_text(name)) : "";
  ClassSource source{.bytes = {first, first + length}, .name = slashed, .protection_domain = domain};
  return define_class(LoaderData::of(loader), std::move(source))->mirror();
}

void throw_unchecked(Handle /*self*/, Handle exception) { throw_exception(require_non_null(exception)); }

// The library turns 0 into OutOfMemoryError.
void* allocate_memory(Handle /*self*/, int64_t size) {
  return recorded_result([&] { return std::malloc(size); });
}

void* reallocate_memory(Handle /*self*/, int64_t address, int64_t size) {
  return recorded_result([&] { return std::realloc(reinterpret_cast<void*>(address), size); });
}

void free_memory(Handle /*self*/, int64_t address) {
  if (!options().recording.is_replayed) std::free(reinterpret_cast<void*>(address));
}

// `time` is milliseconds of the epoch if absolute, and otherwise nanoseconds, with 0 for no limit.
Deadline park_deadline(bool is_absolute, int64_t time) {
  if (is_absolute)
    return deadline_after(std::max<int64_t>(time, 0) - epoch_milliseconds(), std::chrono::milliseconds(1));
  return time == 0 ? Deadline() : deadline_after(time, std::chrono::nanoseconds(1));
}

void park(Handle /*self*/, bool is_absolute, int64_t time) {
  Thread& thread = Thread::current();
  if (thread.is_interrupted()) {
    thread.park_event.wait(std::chrono::steady_clock::time_point());  // Uses up the permit, if there is one.
    return;
  }
  {
    const StatusScope status(time == 0 ? JavaStatus::parked : JavaStatus::timed_parked);
    thread.waited_count++;
    thread.park_event.wait(park_deadline(is_absolute, time));
  }
  vm_events().wait_ends.post();
  // Where the next poll is depends on the tier.
  if (takes_turns(thread)) thread.run_poll_actions();
}

void unpark(Handle /*self*/, Handle thread_object) {
  if (!thread_object) return;
  Thread::with_thread_of(thread_object, [](Thread& thread) {
    vm_events().thread_is_woken.post(thread);
    thread.park_event.signal();
  });
}

int32_t load_average(Handle /*self*/, Handle averages, int32_t count) {
  const int32_t filled = recorded(getloadavg(averages->elements<double>(), count));
  for (int64_t& bits : std::span(averages->elements<int64_t>(), std::clamp(filled, 0, count))) bits = recorded(bits);
  return filled;
}

void refuse_uncompressed_object() {
  throw_new(known::UnsupportedOperationException, "Codelet VM has no uncompressed references");
}

void refuse_writeback() {
  throw_new(known::UnsupportedOperationException, "Codelet VM does not write cache lines back");
}

constexpr Builtin unsafe_table[] = {
    unsafe_native("registerNatives", builtin<nothing_to_register>),
    unsafe_native("objectFieldOffset0", builtin<object_field_offset>),
    unsafe_native("objectFieldOffset1", builtin<named_field_offset>),
    unsafe_native("staticFieldOffset0", builtin<static_field_offset>),
    unsafe_native("staticFieldBase0", builtin<holder_of_static>),
    unsafe_native("arrayBaseOffset0", builtin<array_base_offset>),
    unsafe_native("arrayIndexScale0", builtin<array_index_scale>),
    unsafe_native("shouldBeInitialized0", builtin<should_be_initialized>),
    unsafe_native("ensureClassInitialized0", builtin<ensure_class_initialized>),
    unsafe_native("allocateInstance", builtin<allocate_instance>),
    unsafe_native("defineClass0", builtin<define>),
    unsafe_native("throwException", builtin<throw_unchecked>),
    unsafe_native("allocateMemory0", builtin<allocate_memory>),
    unsafe_native("reallocateMemory0", builtin<reallocate_memory>),
    unsafe_native("freeMemory0", builtin<free_memory>),
    unsafe_native("park", builtin<park>),
    unsafe_native("unpark", builtin<unpark>),
    unsafe_native("getLoadAverage0", builtin<load_average>),
    unsafe_native("getUncompressedObject", builtin<refuse_uncompressed_object>),
    unsafe_native("writeback0", builtin<refuse_writeback>),
    unsafe_native("writebackPreSync0", builtin<refuse_writeback>),
    unsafe_native("writebackPostSync0", builtin<refuse_writeback>),
};

}  // namespace

std::span<const Builtin> unsafe_builtins() { return unsafe_table; }

}  // namespace vm
