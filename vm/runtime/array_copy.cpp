#include "runtime/array_copy.hpp"

#include <string>

#include "base/format.hpp"
#include "base/memory/memory_order.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"
#include "runtime/plain_exceptions.hpp"
#include "runtime/reference_copy.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

const char* kind_of(const Klass* array) {
  return array->shape == Shape::reference_array ? "object array" : java_name(array->element_type);
}

[[noreturn]] void throw_type_mismatch(const Klass* source, const Klass* target) {
  if (!source->is_array() || !target->is_array()) {
    throw_new(known::ArrayStoreException,
              format("arraycopy: {} type {} is not an array", source->is_array() ? "destination" : "source",
                     (source->is_array() ? target : source)->external_name()));
  }
  throw_new(known::ArrayStoreException,
            format("arraycopy: type mismatch: can not copy {}[] into {}[]", kind_of(source), kind_of(target)));
}

std::string out_of_bounds_message(Handle source, int32_t source_index, Handle target, int32_t target_index,
                                  int32_t length) {
  const auto outside = [](const char* which, int64_t index, Handle array) {
    return format("arraycopy: {} index {} out of bounds for {}[{}]", which, index, kind_of(array.klass()),
                  array.length());
  };
  const int64_t source_end = int64_t{source_index} + length;
  return source_index < 0               ? outside("source", source_index, source)
         : target_index < 0             ? outside("destination", target_index, target)
         : length < 0                   ? format("arraycopy: length {} is negative", length)
         : source_end > source.length() ? outside("last source", source_end, source)
                                        : outside("last destination", int64_t{target_index} + length, target);
}

// The arrays are of different classes, so they do not overlap.
void copy_checking_each(Handle source, int32_t source_index, Handle target, int32_t target_index, int32_t length) {
  const Klass* from = source.klass()->component_class();
  const Klass* into = target.klass()->component_class();
  for (int32_t i = 0; i < length; i++) {
    const Ref element = source->elements<Ref>()[source_index + i];
    if (element == Ref::null || Object::at(element)->klass()->is_subtype_of(into)) {
      target->store_ref(Object::ref_element_offset(target_index + i), element);
    } else if (into->is_subtype_of(from)) {
      throw_new(known::ArrayStoreException,
                format("arraycopy: element type mismatch: can not cast one of the elements of {}[] to the type of the "
                       "destination array, {}",
                       from->external_name(), into->external_name()));
    } else {
      throw_new(known::ArrayStoreException, format("arraycopy: type mismatch: can not copy {}[] into {}[]",
                                                   from->external_name(), into->external_name()));
    }
  }
}

}  // namespace

void copy_array_or_raise(Handle source, int32_t source_index, Handle target, int32_t target_index, int32_t length) {
  const Klass* from = require_non_null(source).klass();
  const Klass* into = require_non_null(target).klass();
  if (!from->is_array() || from->element_type != into->element_type) throw_type_mismatch(from, into);
  if ((source_index | target_index | length) < 0 || length > source.length() - source_index ||
      length > target.length() - target_index) {
    return raise_plain_exception(PlainException::index,
                                 new_string(out_of_bounds_message(source, source_index, target, target_index, length)));
  }
  if (length == 0) return;
  if (from != into && !from->is_subtype_of(into)) {
    copy_checking_each(source, source_index, target, target_index, length);
    return;
  }
  const auto bytes = [&](int32_t elements) { return static_cast<size_t>(elements) << from->element_shift; };
  void* to = target->elements<uint8_t>() + bytes(target_index);
  const void* start = source->elements<uint8_t>() + bytes(source_index);
  if (from->shape != Shape::reference_array) {
    copy_whole_values(to, start, bytes(length));
    return;
  }
  move_references(to, start, bytes(length));
  target->remember(Object::ref_element_offset(target_index), bytes(length));
}

void copy_array(Handle source, int32_t source_index, Handle target, int32_t target_index, int32_t length) {
  copy_array_or_raise(source, source_index, target, target_index, length);
  if (Thread::current().pending_exception != Ref::null) throw JavaException();
}

}  // namespace vm
