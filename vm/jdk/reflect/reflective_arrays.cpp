#include "jdk/reflect/reflective_arrays.hpp"

#include "interp/costs/allocations.hpp"
#include "jdk/entry.hpp"
#include "jdk/objects/mirrors.hpp"
#include "jdk/reflect/reflective_calls.hpp"
#include "runtime/boxing.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

const Klass* array_class(Handle array) {
  const Klass* klass = require_non_null(array).klass();
  if (!klass->is_array()) throw_new(known::IllegalArgumentException, "Argument is not an array");
  return klass;
}

BasicType primitive_element_type(Handle array) {
  const BasicType type = array_class(array)->element_type;
  if (type == BasicType::reference) {
    throw_new(known::IllegalArgumentException, "Argument is not an array of primitive type");
  }
  return type;
}

size_t element_offset(Handle array, int32_t index) {
  if (index < 0 || index >= array.length()) throw_new(known::ArrayIndexOutOfBoundsException);
  return Object::elements_offset + (static_cast<size_t>(index) << array.klass()->element_shift);
}

Klass* with_dimensions(Klass* component, size_t added) {
  constexpr size_t most_dimensions = 255;
  size_t dimensions = added;
  for (const Klass* klass = component; klass->is_array(); klass = klass->component_class()) dimensions++;
  if (added == 0 || dimensions > most_dimensions || component->value_type() == BasicType::void_) {
    throw_new(known::IllegalArgumentException);
  }
  for (size_t i = 0; i < added; i++) component = array_class_of(component);
  return component;
}

// Every member of a jvalue starts at its first byte, so on a little-endian machine a slot serves for any type.
jvalue to_jvalue(Value value) { return std::bit_cast<jvalue>(value.bits()); }

Value from_jvalue(jvalue value, BasicType type) {
  switch (type) {
    case BasicType::boolean: return value.z;
    case BasicType::byte: return value.b;
    case BasicType::char_: return value.c;
    case BasicType::short_: return value.s;
    case BasicType::int_: return value.i;
    case BasicType::float_: return value.f;
    case BasicType::long_: return value.j;
    default: return value.d;
  }
}

}  // namespace

int32_t reflective_array::length(Handle array) {
  array_class(array);
  return array.length();
}

Handle reflective_array::get(Handle array, int32_t index) {
  const BasicType type = array_class(array)->element_type;
  return box(type, load_value(array, element_offset(array, index), type));
}

void reflective_array::set(Handle array, int32_t index, Handle value) {
  const Klass* component = array_class(array)->component_class();
  const size_t offset = element_offset(array, index);
  if (!component->is_primitive() && value && !value.klass()->is_subtype_of(component)) {
    throw_new(known::IllegalArgumentException, "array element type mismatch");
  }
  const BasicType type = component->value_type();
  store_value(array, offset, type, component->is_primitive() ? unbox_argument(value, type) : value);
}

Handle reflective_array::create(Handle component_mirror, int32_t length) {
  return count_allocation(new_array(with_dimensions(klass_of(component_mirror), 1), length));
}

extern "C" {

JNIEXPORT jint JVM_GetArrayLength(JNIEnv*, jobject array) {
  return in_vm([&] { return reflective_array::length(handle_of(array)); });
}

JNIEXPORT jobject JVM_GetArrayElement(JNIEnv*, jobject array, jint index) {
  return in_vm([&] { return reflective_array::get(handle_of(array), index); });
}

JNIEXPORT void JVM_SetArrayElement(JNIEnv*, jobject array, jint index, jobject value) {
  in_vm([&] { reflective_array::set(handle_of(array), index, handle_of(value)); });
}

JNIEXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv*, jobject object, jint index, jint wanted) {
  return in_vm([&] {
    const Handle array = handle_of(object);
    const BasicType type = primitive_element_type(array);
    const Value element = load_value(array, element_offset(array, index), type);
    return to_jvalue(widen_argument(element, type, static_cast<BasicType>(wanted)));
  });
}

JNIEXPORT void JVM_SetPrimitiveArrayElement(JNIEnv*, jobject object, jint index, jvalue value, unsigned char given) {
  in_vm([&] {
    const Handle array = handle_of(object);
    const BasicType type = primitive_element_type(array);
    const size_t offset = element_offset(array, index);
    store_value(array, offset, type, widen_argument(from_jvalue(value, BasicType{given}), BasicType{given}, type));
  });
}

JNIEXPORT jobject JVM_NewArray(JNIEnv*, jclass component, jint length) {
  return in_vm([&] { return reflective_array::create(handle_of(component), length); });
}

JNIEXPORT jobject JVM_NewMultiArray(JNIEnv*, jclass component, jintArray dimensions) {
  return in_vm([&] {
    const Handle given = require_non_null(handle_of(dimensions));
    const std::vector<int32_t> lengths(given->elements<int32_t>(), given->elements<int32_t>() + given.length());
    return count_multi_array(new_multi_array(with_dimensions(klass_of(component), lengths.size()), lengths));
  });
}

}  // extern "C"
}  // namespace vm
