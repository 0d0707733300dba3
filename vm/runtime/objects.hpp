#pragma once

#include <cstdint>
#include <span>

#include "bytecode/basic_type.hpp"
#include "object/class_provider.hpp"
#include "object/handle.hpp"

namespace vm {

// All of these throw OutOfMemoryError.

// Zeroed. Neither initialises the class nor runs a constructor.
Handle new_instance(Klass* klass);
// For an object whose class registers its instances, once Object's constructor has run on it.
void register_instance(Handle object);
// Throws NegativeArraySizeException.
Handle new_array(Klass* array_class, int32_t length);
Handle new_multi_array(Klass* array_class, std::span<const int32_t> lengths);
inline Handle new_array_of(Klass* component, int32_t length) { return new_array(array_class_of(component), length); }
inline Handle new_array_of(BasicType type, int32_t length) { return new_array_of(primitive_class(type), length); }
// `bytes` is outside the heap.
Handle new_byte_array(std::span<const uint8_t> bytes);
// Gives `klass` its Class object, with room for its statics. `class_class` is java.lang.Class.
// The declared fields, such as `module`, are the caller's to fill.
Handle new_mirror(Klass* klass, Klass* class_class);
// A shallow copy, with injected fields. Does not ask whether the class is Cloneable.
Handle clone_object(Handle original);

// System.arraycopy, with its exceptions.
void copy_array(Handle source, int32_t source_index, Handle target, int32_t target_index, int32_t length);

int32_t identity_hash(Handle object);  // 0 for null.

}  // namespace vm
