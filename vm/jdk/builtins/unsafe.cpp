// The rest of jdk.internal.misc.Unsafe: layout, classes, native memory and parking.
#include <algorithm>
#include <cstdlib>

#include "jdk/builtins/builtins.hpp"
#include "jdk/clocks.hpp"
#include "jdk/instantiation.hpp"
#include "jdk/reflect/reflection.hpp"
#include "loader/defining.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

Klass* klass_of(Handle mirror) { return Klass::of_mirror(require_non_null(mirror)); }

const Field& field_of(Handle reflected, bool is_static) {
  const Field& field = *field_of_reflected(require_non_null(reflected));
  if (field.flags.is_static() != is_static) throw_new(known::IllegalArgumentException);
  return field;
}

int64_t object_field_offset(Handle /*self*/, Handle field) { return field_of(field, false).offset; }
int64_t static_field_offset(Handle /*self*/, Handle field) { return field_of(field, true).offset; }
Handle static_field_base(Handle /*self*/, Handle field) { return field_of(field, true).holder->mirror(); }

int64_t named_field_offset(Handle /*self*/, Handle holder, Handle name) {
  const std::string text = string_text(require_non_null(name));
  const Field* field = klass_of(holder)->find_field(Symbol::of(text));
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

Handle allocate_instance(Handle /*self*/, Handle mirror) { return instantiate(klass_of(mirror)); }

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
void* allocate_memory(Handle /*self*/, int64_t size) { return std::malloc(size); }

void* reallocate_memory(Handle /*self*/, int64_t address, int64_t size) {
  return std::realloc(reinterpret_cast<void*>(address), size);
}

void free_memory(Handle /*self*/, int64_t address) { std::free(reinterpret_cast<void*>(address)); }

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
  const StatusScope status(time == 0 ? JavaStatus::parked : JavaStatus::timed_parked);
  thread.waited_count++;
  thread.park_event.wait(park_deadline(is_absolute, time));
}

void unpark(Handle /*self*/, Handle thread_object) {
  if (thread_object) Thread::with_thread_of(thread_object, [](Thread& thread) { thread.park_event.signal(); });
}

int32_t load_average(Handle /*self*/, Handle averages, int32_t count) {
  return getloadavg(averages->elements<double>(), count);
}

void refuse_uncompressed_object() {
  throw_new(known::UnsupportedOperationException, "Codelet VM has no uncompressed references");
}

void refuse_writeback() {
  throw_new(known::UnsupportedOperationException, "Codelet VM does not write cache lines back");
}

void nothing_to_register() {}

constexpr Builtin native(const char* name, NativeInvoker invoker) {
  return {"jdk/internal/misc/Unsafe", name, nullptr, invoker};
}

constexpr Builtin table[] = {
    native("registerNatives", builtin<nothing_to_register>),
    native("objectFieldOffset0", builtin<object_field_offset>),
    native("objectFieldOffset1", builtin<named_field_offset>),
    native("staticFieldOffset0", builtin<static_field_offset>),
    native("staticFieldBase0", builtin<static_field_base>),
    native("arrayBaseOffset0", builtin<array_base_offset>),
    native("arrayIndexScale0", builtin<array_index_scale>),
    native("shouldBeInitialized0", builtin<should_be_initialized>),
    native("ensureClassInitialized0", builtin<ensure_class_initialized>),
    native("allocateInstance", builtin<allocate_instance>),
    native("defineClass0", builtin<define>),
    native("throwException", builtin<throw_unchecked>),
    native("allocateMemory0", builtin<allocate_memory>),
    native("reallocateMemory0", builtin<reallocate_memory>),
    native("freeMemory0", builtin<free_memory>),
    native("park", builtin<park>),
    native("unpark", builtin<unpark>),
    native("getLoadAverage0", builtin<load_average>),
    native("getUncompressedObject", builtin<refuse_uncompressed_object>),
    native("writeback0", builtin<refuse_writeback>),
    native("writebackPreSync0", builtin<refuse_writeback>),
    native("writebackPostSync0", builtin<refuse_writeback>),
};

}  // namespace

std::span<const Builtin> unsafe_builtins() { return table; }

}  // namespace vm
