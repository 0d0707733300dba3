#pragma once

#include <algorithm>
#include <cstring>

#include "base/memory/memory_order.hpp"
#include "interp/intrinsics/body.hpp"
#include "interp/intrinsics/vectors/hashing.hpp"
#include "interp/intrinsics/vectors/searching.hpp"
#include "interp/intrinsics/vectors/writing.hpp"
#include "object/class_provider.hpp"
#include "object/klass.hpp"
#include "runtime/reference_copy.hpp"

// Filling, hashing and comparing arrays.
namespace vm::intrinsic_body {

template <typename T>
Done fill_range(Array<T> array, int32_t from, int32_t to, T value) {
  if (from < 0 || from > to || static_cast<size_t>(to) > array.size()) return {};
  vectors::fill(array.data() + from, to - from, value);
  return done;
}

template <typename T>
void fill(Array<T> array, T value) {
  vectors::fill(array.data(), std::ssize(array), value);
}

// As bastore does, these keep the lowest bit of a boolean.
inline Done fill_boolean_range(Array<int8_t> array, int32_t from, int32_t to, int32_t value) {
  return fill_range(array, from, to, static_cast<int8_t>(value & 1));
}

inline void fill_booleans(Array<int8_t> array, int32_t value) { fill(array, static_cast<int8_t>(value & 1)); }

// Only fills with null, which needs neither a store check nor a card mark.
inline Done clear_range(Array<int32_t> array, int32_t from, int32_t to, Ref value) {
  return value == Ref::null ? fill_range(array, from, to, 0) : Done();
}

inline Done clear(Array<int32_t> array, Ref value) {
  return clear_range(array, 0, static_cast<int32_t>(array.size()), value);
}

template <typename T>
int32_t hash_code(Array<T> array) {
  return vectors::hash_of(array.data(), std::ssize(array), 1);
}

template <typename T>
std::optional<int32_t> hash_of_range(Object* array, int32_t from, int32_t length, int32_t initial) {
  const Array<T> units(array->elements<T>(),
                       (static_cast<size_t>(array->length()) << array->klass()->element_shift) / sizeof(T));
  if (!holds_range(units, from, length)) return {};
  return vectors::hash_of(units.data() + from, length, initial);
}

// `type` is as newarray's operand. Booleans stand for unsigned bytes, and chars may lie in a byte[].
inline std::optional<int32_t> hash_of_any(Object* array, int32_t from, int32_t length, int32_t initial, int32_t type) {
  using enum BasicType;
  const auto holds = [&](BasicType element) { return array->klass() == primitive_class(element)->array_class; };
  const auto is = [&](BasicType element) { return type == static_cast<int32_t>(element); };
  if (is(boolean) && holds(byte)) return hash_of_range<uint8_t>(array, from, length, initial);
  if (is(char_) && (holds(byte) || holds(char_))) return hash_of_range<char16_t>(array, from, length, initial);
  if (is(byte) && holds(byte)) return hash_of_range<int8_t>(array, from, length, initial);
  if (is(short_) && holds(short_)) return hash_of_range<int16_t>(array, from, length, initial);
  if (is(int_) && holds(int_)) return hash_of_range<int32_t>(array, from, length, initial);
  return {};
}

template <typename T>
bool same_elements(Array<T> left, Array<T> right) {
  if (left.size() != right.size()) return false;
  return left.data() == right.data() ||
         vectors::common_prefix(left.data(), right.data(), std::ssize(left)) == std::ssize(left);
}

// The index of the first difference, or else the complement of how many elements are left to compare. The method
// compares whole longs, and then one int of smaller elements. It keeps native memory, since a mapped file can fault.
inline std::optional<int32_t> mismatch(Object* left, int64_t left_offset, Object* right, int64_t right_offset,
                                       int32_t length, int32_t shift) {
  if (length < 0 || shift < 0 || shift > 3 || std::min(left_offset, right_offset) < Object::elements_offset) return {};
  const int32_t tail = shift == 2 ? length % 2 : length & (3 >> shift);
  const ptrdiff_t size = ptrdiff_t{length - tail} << shift;
  const ptrdiff_t same = vectors::common_prefix(left->bytes() + left_offset, right->bytes() + right_offset, size);
  return same != size ? static_cast<int32_t>(same >> shift) : ~tail;
}

}  // namespace vm::intrinsic_body
