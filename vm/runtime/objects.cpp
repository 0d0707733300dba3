#include "runtime/objects.hpp"

#include <algorithm>
#include <limits>

#include "base/memory/memory_order.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/reference_copy.hpp"
#include "runtime/thread.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

[[noreturn]] void refuse_object(const char* message) {
  vm_events().out_of_memory.post(message);
  throw_out_of_memory(message);
}

// Generated code must come here for the next one too, so the buffer is left empty.
[[gnu::cold]] Object* allocate_unless_doomed(Thread& thread, const Klass& klass, size_t size, int32_t length) {
  if (thread.is_allocation_doomed(klass, length)) return nullptr;
  Object* object = allocate(thread.allocation, size);
  thread.allocation.give_up_room();
  return object;
}

Object* allocate_object(Klass* klass, size_t size, int32_t length = 0) {
  Thread& thread = Thread::current();
  Object* object = thread.is_allocation_doomed ? allocate_unless_doomed(thread, *klass, size, length)
                                               : allocate(thread.allocation, size);
  if (object == nullptr) {
    vm_events().allocation_fails.post(*klass, length);
    refuse_object("Java heap space");
  }
  object->field<LowAddress>(Object::klass_offset) = low_address(klass);
  return object;
}

void check_length(int32_t length) {
  if (length < 0) throw_new(known::NegativeArraySizeException, std::to_string(length));
}

Handle new_nested_arrays(Klass* array_class, std::span<const int32_t> lengths) {
  const Handle array = new_array(array_class, lengths[0]);
  for (int32_t i = 0; lengths.size() > 1 && i < lengths[0]; i++) {
    const HandleScope scope;
    array.set_element(i, new_nested_arrays(array_class->component_class(), lengths.subspan(1)));
  }
  return array;
}

// A class of the JDK gets the same one whenever the boot first asks, and that depends on the start-up cache.
uint32_t new_identity_hash(Handle object) {
  const Klass* mirrored = object.klass()->shape == Shape::mirror ? Klass::of_mirror(object) : nullptr;
  if (mirrored != nullptr && mirrored->loader().is_boot()) return mirrored->name().hash() | 1;
  return Thread::current().next_identity_hash();
}

}  // namespace

Handle new_instance(Klass* klass) { return Handle(allocate_object(klass, klass->instance_size)->ref()); }

void register_instance(Handle object) {
  if ((object.klass()->registration & Klass::for_recording) != 0) vm_events().reference_constructed.post(object);
  if (object.klass()->has_finalizer()) call_java(known::finalizer_register, {object});
}

Handle new_array(Klass* array_class, int32_t length) {
  check_length(length);
  if (length > std::numeric_limits<int32_t>::max() - 2) refuse_object("Requested array size exceeds VM limit");
  Object* array = allocate_object(array_class, array_class->array_size(length), length);
  array->field<int32_t>(Object::length_offset) = length;
  return Handle(array->ref());
}

Handle new_multi_array(Klass* array_class, std::span<const int32_t> lengths) {
  std::for_each(lengths.begin(), lengths.end(), check_length);
  return new_nested_arrays(array_class, lengths);
}

Handle new_byte_array(std::span<const uint8_t> bytes) {
  const Handle array = new_array_of(BasicType::byte, static_cast<int32_t>(bytes.size()));
  std::copy(bytes.begin(), bytes.end(), array->elements<uint8_t>());
  return array;
}

Handle new_mirror(Klass* klass, Klass* class_class) {
  const uint32_t size = class_class->instance_size + klass->statics_size();
  const Handle mirror(allocate_object(class_class, size)->ref());
  mirror.set(known::class_klass, low_address(klass));
  mirror.set(known::class_size, size);
  mirror.set(known::class_static_references, klass->static_reference_count());
  klass->mirror_cell = low_address(klass->loader_data().add_root(mirror));
  return mirror;
}

Handle clone_object(Handle original) {
  const size_t size = original->size();
  Object* copy = allocate_object(original.klass(), size);
  void* to = copy->bytes() + Object::header_size;
  const void* from = original->bytes() + Object::header_size;
  if (original.klass()->shape == Shape::primitive_array) {
    copy_whole_values(to, from, size - Object::header_size);
  } else {
    move_references(to, from, size - Object::header_size);
    copy->remember(0, size);  // A large copy starts in the old space.
  }
  const Handle result(copy->ref());
  if (result.klass()->has_finalizer()) register_instance(result);
  return result;
}

int32_t identity_hash(Handle object) {
  if (!object) return 0;
  const std::atomic_ref mark = object->mark();
  uint32_t seen = mark.load(std::memory_order_relaxed);
  if (seen >> Mark::hash_shift == 0) {
    const uint32_t hash = new_identity_hash(object) << Mark::hash_shift;
    while (seen >> Mark::hash_shift == 0 && !mark.compare_exchange_weak(seen, seen | hash)) {
    }
  }
  return static_cast<int32_t>(mark.load(std::memory_order_relaxed) >> Mark::hash_shift);
}

}  // namespace vm
