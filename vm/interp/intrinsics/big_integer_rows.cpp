// The intrinsics of BigInteger.
#include <algorithm>

#include "interp/intrinsics/body.hpp"
#include "interp/intrinsics/rows.hpp"

namespace vm::intrinsic_body {
namespace {

// BigInteger's digits are unsigned ints, the most significant first.
using Digits = Array<uint32_t>;

// Adds `factor` times `digits` to `sum`, which is as long, and returns the carry.
inline uint32_t add_product(uint32_t* sum, Digits digits, uint32_t factor) {
  uint64_t carry = 0;
  for (size_t i = digits.size(); i-- != 0; carry >>= 32) {
    carry += uint64_t{digits[i]} * factor + sum[i];
    sum[i] = static_cast<uint32_t>(carry);
  }
  return static_cast<uint32_t>(carry);
}

// `offset` counts from the end of `sum`.
inline std::optional<uint32_t> multiply_add(Digits sum, Digits digits, int32_t offset, int32_t length,
                                            uint32_t factor) {
  if (!holds_range(digits, 0, length) || !holds_range(sum, offset, length)) return {};
  return add_product(sum.data() + sum.size() - offset - length, digits.first(length), factor);
}

// Declines if `result` is too small, and the method then allocates a larger array.
inline std::optional<Ref> multiply(Digits left, int32_t left_length, Digits right, int32_t right_length,
                                   Object* result) {
  const Digits product(result->elements<uint32_t>(), result->length());
  if (left_length == 0 || !holds_range(left, 0, left_length) || !holds_range(right, 0, right_length) ||
      !holds_range(product, left_length, right_length) || product.data() == left.data() ||
      product.data() == right.data()) {
    return {};
  }
  std::fill_n(product.begin() + left_length, right_length, 0);
  for (int32_t i = left_length; i-- != 0;)
    product[i] = add_product(product.data() + i + 1, right.first(right_length), left[i]);
  return result->ref();
}

// Subtracts `factor` times `digits` from the digits of `from` after `offset`, and returns the borrow.
inline std::optional<uint32_t> multiply_subtract(Object* /*self*/, Digits from, Digits digits, uint32_t factor,
                                                 int32_t length, int32_t offset) {
  if (offset < 0 || !holds_range(digits, 0, length) || size_t{1} + offset + length > from.size()) return {};
  uint64_t borrow = 0;
  for (int32_t i = length; i-- != 0;) {
    const uint64_t product = uint64_t{digits[i]} * factor + borrow;
    uint32_t& digit = from[offset + 1 + i];
    borrow = (product >> 32) + (digit < static_cast<uint32_t>(product) ? 1 : 0);
    digit -= static_cast<uint32_t>(product);
  }
  return static_cast<uint32_t>(borrow);
}

// clang-format off
constexpr Intrinsic big_integer_table[] = {
  // method                     descriptor     translator's Template    C++ body, for both tiers      compiler
  of_class("java/math/BigInteger"),
    {"implMulAdd",              "([I[IIII)I",  {},                      cpp<multiply_add>},
    {"implMultiplyToLen",       "([II[II[I)[I", {},                     cpp<multiply>},
  of_class("java/math/MutableBigInteger"),
    {"mulsub",                  "([I[IIII)I",  {},                      cpp<multiply_subtract>},
};
// clang-format on

}  // namespace

Rows big_integer_rows() { return big_integer_table; }

}  // namespace vm::intrinsic_body
