#pragma once

#include <algorithm>
#include <cstring>

#include "base/memory/memory_order.hpp"
#include "interp/intrinsics/body.hpp"
#include "object/klass.hpp"
#include "runtime/reference_copy.hpp"

// Copying, filling, hashing and comparing arrays.
namespace vm::intrinsic_body {

inline Done copy(Object* source, int32_t source_index, Object* target, int32_t target_index, int32_t length) {
  const Klass* klass = target->klass();
  if (!klass->is_array() || (source->klass() != klass && !source->klass()->is_subtype_of(klass)) ||
      (source_index | target_index | length) < 0 || length > source->length() - source_index ||
      length > target->length() - target_index) {
    return {};
  }
  const auto bytes = [&](int32_t elements) { return static_cast<size_t>(elements) << klass->element_shift; };
  void* to = target->elements<uint8_t>() + bytes(target_index);
  const void* from = source->elements<uint8_t>() + bytes(source_index);
  if (klass->shape != Shape::reference_array) {
    copy_whole_values(to, from, bytes(length));
  } else if (length != 0) {
    move_references(to, from, bytes(length));
    target->remember(Object::ref_element_offset(target_index), bytes(length));
  }
  return done;
}

template <typename T>
Done fill_range(Array<T> array, int32_t from, int32_t to, T value) {
  if (from < 0 || from > to || static_cast<size_t>(to) > array.size()) return {};
  fill_whole_values(array.data() + from, array.data() + to, value);
  return done;
}

template <typename T>
void fill(Array<T> array, T value) {
  fill_whole_values(array.data(), array.data() + array.size(), value);
}

// As bastore does, these keep the lowest bit of a boolean.
inline Done fill_boolean_range(Array<int8_t> array, int32_t from, int32_t to, int32_t value) {
  return fill_range(array, from, to, static_cast<int8_t>(value & 1));
}

inline void fill_booleans(Array<int8_t> array, int32_t value) { fill(array, static_cast<int8_t>(value & 1)); }

// Only fills with null, which needs neither a store check nor a card mark.
inline Done clear_range(Array<Ref> array, int32_t from, int32_t to, Ref value) {
  return value == Ref::null ? fill_range(array, from, to, value) : Done();
}

inline Done clear(Array<Ref> array, Ref value) {
  return clear_range(array, 0, static_cast<int32_t>(array.size()), value);
}

template <typename T>
int32_t hash_code(Array<T> array) {
  uint32_t hash = 1;
  for (const T element : array) hash = 31 * hash + static_cast<uint32_t>(element);
  return static_cast<int32_t>(hash);
}

// The index of the first difference, or else the complement of how many elements are left to compare. The method
// compares whole longs, and then one int of smaller elements.
inline std::optional<int32_t> mismatch(Object* left, int64_t left_offset, Object* right, int64_t right_offset,
                                       int32_t length, int32_t shift) {
  if (length < 0 || shift < 0 || shift > 3) return {};
  const uint8_t* first = left->bytes() + left_offset;
  const uint8_t* second = right->bytes() + right_offset;
  const int32_t tail = shift == 2 ? length % 2 : length & (3 >> shift);
  const size_t size = static_cast<size_t>(length - tail) << shift;
  constexpr size_t stride = 64;
  size_t same = 0;
  while (same < size && std::memcmp(first + same, second + same, std::min(stride, size - same)) == 0) same += stride;
  if (same >= size) return ~tail;
  return static_cast<int32_t>((std::mismatch(first + same, first + size, second + same).first - first) >> shift);
}

}  // namespace vm::intrinsic_body
