#pragma once

#include "base/memory/memory_order.hpp"
#include "base/settings/options.hpp"
#include "interp/costs/allocations.hpp"
#include "interp/intrinsics/body.hpp"
#include "loader/modifiers.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"
#include "runtime/reference_copy.hpp"
#include "runtime/thread.hpp"

// Questions about objects, classes and references, allocations that fit in the thread's buffer, and copies.
namespace vm::intrinsic_body {

inline bool is_array(Object* mirror) { return Klass::of_mirror(mirror)->is_array(); }
inline bool is_interface(Object* mirror) { return Klass::of_mirror(mirror)->is_interface(); }
inline bool is_primitive(Object* mirror) { return Klass::of_mirror(mirror)->is_primitive(); }

inline bool is_hidden(Object* mirror) { return Klass::of_mirror(mirror)->is_hidden(); }
inline int32_t modifiers(Object* mirror) { return modifiers_of(Klass::of_mirror(mirror)); }
inline int32_t access_flags(Object* mirror) { return Klass::of_mirror(mirror)->flags().bits; }

inline Ref superclass(Object* mirror) {
  const Klass* super = from_low<Klass>(Klass::of_mirror(mirror)->reflected_super);
  return super != nullptr ? super->mirror().ref() : Ref::null;
}

inline std::optional<int32_t> array_length(Object* array) {
  return array->klass()->is_array() ? std::optional(array->length()) : std::nullopt;
}

inline std::optional<bool> is_supertype(Object* mirror, Object* other) {
  if (Klass::of_mirror(mirror)->is_primitive() || Klass::of_mirror(other)->is_primitive()) return {};
  return Klass::of_mirror(other)->is_subtype_of(Klass::of_mirror(mirror));
}

inline std::optional<int32_t> identity_hash_if_set(Object* object) {
  const uint32_t hash = object->mark().load(std::memory_order_relaxed) >> Mark::hash_shift;
  return hash != 0 ? std::optional(static_cast<int32_t>(hash)) : std::nullopt;
}

inline Ref referent_of(Object* reference) { return reference->field<Ref>(known::reference_referent); }

inline bool has_referent(Object* reference, Ref object) { return referent_of(reference) == object; }

// The buffer is in the young space, so the object needs no cards.
inline Object* allocate_in_buffer(const Klass* klass, size_t size) {
  AllocationBuffer& buffer = Thread::current().allocation;
  if (buffer.end - buffer.top < size) return nullptr;
  Object* object = allocate(buffer, size);
  object->field<LowAddress>(Object::klass_offset) = low_address(klass);
  if (watches_allocations()) count_allocation_without_frame(size);
  return object;
}

inline std::optional<Ref> clone(Object* original) {
  if (options().trace.reports && !may_clone_without_frame()) return {};
  const Klass* klass = original->klass();
  const bool is_simple =
      klass->shape == Shape::plain && !klass->registers_instances() && klass->is_subtype_of(known::Cloneable);
  if (!is_simple && !klass->is_array()) return {};
  const size_t size = is_simple ? klass->instance_size : klass->array_size(original->length());
  Object* copy = allocate_in_buffer(klass, size);
  if (copy == nullptr) return {};
  move_references(copy->bytes() + Object::header_size, original->bytes() + Object::header_size,
                  size - Object::header_size);
  return copy->ref();
}

inline std::optional<Ref> new_array_of_class(Object* component, int32_t length) {
  if (options().trace.reports && !may_make_array_without_frame()) return {};
  const Klass* klass = Klass::of_mirror(component)->array_class;
  Object* array = klass != nullptr && klass->has_mirror() && length >= 0
                      ? allocate_in_buffer(klass, klass->array_size(length))
                      : nullptr;
  if (array == nullptr) return {};
  array->field<int32_t>(Object::length_offset) = length;
  return array->ref();
}

// The arrays have different classes, so they do not overlap. At an element that does not fit, the method starts again.
inline Done copy_checking_each(Ref* to, Ref* from, int32_t length, const Klass* component) {
  for (int32_t i = 0; i < length; i++) {
    const Ref element = std::atomic_ref(from[i]).load(std::memory_order_relaxed);
    if (element != Ref::null && !Object::at(element)->klass()->is_subtype_of(component)) return {};
    std::atomic_ref(to[i]).store(element, std::memory_order_release);
  }
  return done;
}

inline Done copy(Object* source, int32_t source_index, Object* target, int32_t target_index, int32_t length) {
  const Klass* klass = target->klass();
  const bool has_references = klass->shape == Shape::reference_array;
  const bool are_alike =
      has_references ? source->klass()->shape == klass->shape : source->klass() == klass && klass->is_array();
  if (!are_alike || (source_index | target_index | length) < 0 || length > source->length() - source_index ||
      length > target->length() - target_index) {
    return {};
  }
  const auto bytes = [&](int32_t elements) { return static_cast<size_t>(elements) << klass->element_shift; };
  void* to = target->elements<uint8_t>() + bytes(target_index);
  void* from = source->elements<uint8_t>() + bytes(source_index);
  if (!has_references) {
    copy_whole_values(to, from, bytes(length));
  } else if (length != 0) {
    target->remember(Object::ref_element_offset(target_index), bytes(length));
    if (source->klass() != klass && !source->klass()->component_class()->is_subtype_of(klass->component_class()))
      return copy_checking_each(static_cast<Ref*>(to), static_cast<Ref*>(from), length, klass->component_class());
    move_references(to, from, bytes(length));
  }
  return done;
}

}  // namespace vm::intrinsic_body
