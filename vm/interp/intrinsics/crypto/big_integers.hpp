#pragma once

#include <cstdint>
#include <optional>

#include "base/settings/releases.hpp"
#include "crypto/big_integers.hpp"
#include "heap/allocation_without_collection.hpp"
#include "interp/costs/allocations.hpp"
#include "interp/intrinsics/body.hpp"
#include "object/klass.hpp"
#include "runtime/thread.hpp"

// The inner loops of BigInteger and MutableBigInteger.
namespace vm::intrinsic_body {

using Digits = Array<uint32_t>;

inline Digits digits_of(Object* array) { return {array->elements<uint32_t>(), static_cast<size_t>(array->length())}; }

inline bool has_digits(Digits digits, int32_t length) { return length > 0 && holds_range(digits, 0, length); }

// Null if that needs a collection, or if a report wants to know who allocates.
inline Object* new_digits(const Klass* int_array, size_t length) {
  if (watches_allocations()) return nullptr;
  Object* array = allocate_without_collection(Thread::current().allocation, int_array->array_size(length));
  if (array == nullptr) return nullptr;
  array->field<LowAddress>(Object::klass_offset) = low_address(int_array);
  array->field<int32_t>(Object::length_offset) = static_cast<int32_t>(length);
  return array;
}

// `offset` counts from the end of `sum`.
inline std::optional<uint32_t> multiply_add(Digits sum, Digits digits, int32_t offset, int32_t length,
                                            uint32_t factor) {
  if (!holds_range(digits, 0, length) || !holds_range(sum, offset, length) || sum.data() == digits.data()) return {};
  return crypto::add_product(sum.data() + sum.size() - offset - length, digits.first(length), factor);
}

// Subtracts `factor` times `digits` from the digits of `from` after `offset`, and returns the borrow.
inline std::optional<uint32_t> multiply_subtract(Object* /*self*/, Digits from, Digits digits, uint32_t factor,
                                                 int32_t length, int32_t offset) {
  if (offset < 0 || !holds_range(digits, 0, length) || size_t{1} + offset + length > from.size() ||
      from.data() == digits.data()) {
    return {};
  }
  return crypto::subtract_product(from.data() + offset + 1, digits.first(length), factor);
}

// Before JDK 25, the method makes the array for the product if it is given none.
inline std::optional<Ref> multiply_digits(Object* left_array, int32_t left_length, Digits right, int32_t right_length,
                                          Ref given) {
  const Digits left = digits_of(left_array);
  if (!has_digits(left, left_length) || !has_digits(right, right_length) || (given == Ref::null && since(25)))
    return {};
  const size_t length = static_cast<size_t>(left_length) + right_length;
  Object* result = given != Ref::null ? Object::at(given) : new_digits(left_array->klass(), length);
  if (result == nullptr) return {};
  const Digits product = digits_of(result);
  if (product.size() < length || product.data() == left.data() || product.data() == right.data()) return {};
  crypto::multiply(product.data(), left.first(left_length), right.first(right_length));
  return result->ref();
}

inline std::optional<Ref> square_digits(Digits digits, int32_t length, Object* result, int32_t result_length) {
  const Digits product = digits_of(result);
  if (!has_digits(digits, length) || result_length != int64_t{2} * length ||
      product.size() != static_cast<size_t>(result_length) || product.data() == digits.data()) {
    return {};
  }
  crypto::square(product.data(), digits.first(length));
  return result->ref();
}

// The method returns an array of twice the length, but its callers read only the first `length` digits.
inline std::optional<Ref> montgomery_multiply(Digits left, Digits right, Digits modulus, int32_t length,
                                              uint64_t inverse, Object* result) {
  const Digits product = digits_of(result);
  if (!has_digits(left, length) || !has_digits(right, length) || !has_digits(modulus, length) ||
      !has_digits(product, length) ||
      !crypto::montgomery_multiply(product.data(), left.data(), right.data(), modulus.first(length), inverse)) {
    return {};
  }
  return result->ref();
}

inline std::optional<Ref> montgomery_square(Digits digits, Digits modulus, int32_t length, uint64_t inverse,
                                            Object* result) {
  return montgomery_multiply(digits, digits, modulus, length, inverse, result);
}

// `in_place_offset` is the one offset at which the method, too, reads each digit of its own array before it writes it.
inline Done shift_digits(Digits to, Digits from, int32_t offset, int32_t left_bits, int32_t count,
                         int32_t in_place_offset) {
  if (left_bits < 1 || left_bits > 31 || !holds_range(from, 1, count) || !holds_range(to, offset, count) ||
      (to.data() == from.data() && offset != in_place_offset)) {
    return {};
  }
  crypto::shift_digits_left(to.data() + offset, from.data(), count, left_bits);
  return done;
}

inline Done shift_digits_left(Digits to, Digits from, int32_t offset, int32_t bits, int32_t count) {
  return shift_digits(to, from, offset, bits, count, 0);
}

// The same as a shift to the left that starts a digit earlier.
inline Done shift_digits_right(Digits to, Digits from, int32_t offset, uint32_t bits, int32_t count) {
  if (offset != 0 && offset != 1) return {};
  return shift_digits(to, from, offset, static_cast<int32_t>(32 - bits), count, 1);
}

}  // namespace vm::intrinsic_body
