#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

#include "interp/intrinsics/body.hpp"
#include "object/klass.hpp"

namespace vm::intrinsic_body {

// A private field of the library, which an update of the JDK may rename or remove. Unlike a KnownField it loads no
// class and takes no lock, and a body that does not find it can decline.
class LibraryField {
 public:
  constexpr LibraryField(std::string_view holder, std::string_view name, std::string_view descriptor)
      : holder_name_(holder), name_(name), descriptor_(descriptor) {}

  // Null unless the object is of the holder's class, that has the field, and no agent has changed the class.
  template <typename T>
  T* in(Object* object) const {
    if (object == nullptr) return nullptr;
    const Klass* holder = holder_.load(std::memory_order_acquire);
    if (holder == nullptr) holder = find_holder(object->klass());
    const uint32_t offset = offset_.load(std::memory_order_relaxed);
    const bool is_there = holder != nullptr && offset != 0 && object->klass()->is_subtype_of(holder);
    return is_there && !holder->is_transformed() && holder->later_versions.empty() ? &object->field<T>(offset)
                                                                                   : nullptr;
  }

  // What the field refers to, or else null.
  Object* object_in(Object* object) const {
    const Ref* ref = in<Ref>(object);
    return ref != nullptr && *ref != Ref::null ? Object::at(*ref) : nullptr;
  }

  // Empty for null. T need not be the type of the array's elements.
  template <typename T>
  Array<T> array_in(Object* object) const {
    Object* array = object_in(object);
    return array != nullptr ? contents_of<T>(array) : Array<T>();
  }

  template <typename T>
  static Array<T> contents_of(Object* array) {
    return {array->elements<T>(), (static_cast<size_t>(array->length()) << array->klass()->element_shift) / sizeof(T)};
  }

 private:
  [[gnu::noinline]] const Klass* find_holder(Klass* klass) const {
    while (klass != nullptr && klass->name().view() != holder_name_) klass = klass->super();
    if (klass == nullptr || !klass->loader_data().is_boot()) return nullptr;
    for (const Field& field : klass->fields()) {
      if (field.name == name_ && field.descriptor.view().starts_with(descriptor_) && !field.flags.is_static())
        offset_.store(field.offset, std::memory_order_relaxed);
    }
    holder_.store(klass, std::memory_order_release);
    return klass;
  }

  std::string_view holder_name_;
  std::string_view name_;
  std::string_view descriptor_;  // Or its start.
  mutable std::atomic<const Klass*> holder_ = nullptr;
  mutable std::atomic<uint32_t> offset_ = 0;
};

}  // namespace vm::intrinsic_body
