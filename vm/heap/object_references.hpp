#pragma once

#include <algorithm>

#include "object/klass.hpp"
#include "object/known.hpp"

namespace vm {

// Calls `visit` with each reference in the object, but for a Reference's referent.
template <typename Visit>
void for_each_strong_reference(Object* object, const Klass* klass, Visit visit) {
  if (klass->shape == Shape::reference_array) {
    std::for_each_n(object->elements<Ref>(), object->length(), visit);
    return;
  }
  for (const uint32_t offset : klass->reference_offsets()) visit(object->field<Ref>(offset));
  if (klass->shape == Shape::mirror) {
    std::for_each_n(&object->field<Ref>(klass->instance_size), object->field<uint32_t>(known::class_static_references),
                    visit);
  }
}

template <typename Visit>
void for_each_reference(Object* object, const Klass* klass, Visit visit) {
  for_each_strong_reference(object, klass, visit);
  if (klass->is_reference_class()) visit(object->field<Ref>(known::reference_referent));
}

// It does not read the header, which another worker may have claimed.
inline size_t size_of(Object* object, const Klass* klass) {
  if (klass->shape == Shape::plain) [[likely]] {
    return klass->instance_size;
  }
  if (klass->is_array()) return klass->array_size(object->length());
  return klass->shape == Shape::mirror ? object->field<uint32_t>(known::class_size) : klass->instance_size;
}

}  // namespace vm
