#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "interp/intrinsics/body.hpp"

// Arithmetic. Only functions whose result the specification fixes to the bit, so that every mode of the VM gives one
// answer.
namespace vm::intrinsic_body {

template <typename T>
int32_t bit_count(T value) {
  return std::popcount(value);
}

template <typename T>
int32_t leading_zeros(T value) {
  return std::countl_zero(value);
}

template <typename T>
int32_t trailing_zeros(T value) {
  return std::countr_zero(value);
}

inline int64_t multiply_high(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<__int128>(left) * right >> 64);
}

// This clears the sign of a NaN too, as HotSpot does, although JDK 17's bytecode would keep it.
inline double absolute(double value) { return std::fabs(value); }

inline double floor(double value) { return std::floor(value); }
inline double ceil(double value) { return std::ceil(value); }
inline double sqrt(double value) { return std::sqrt(value); }
inline double rint(double value) { return std::rint(value); }

// Declines for a NaN, so that the method decides which NaN comes back.
template <double (*round)(double)>
std::optional<double> rounded(double value) {
  return std::isnan(value) ? std::nullopt : std::optional(round(value));
}

template <typename T>
T fused_multiply_add(T left, T right, T addend) {
  return std::fma(left, right, addend);
}

// Writes the decimal form so that it ends before `end`, and says where it starts.
template <typename T>
std::optional<int32_t> write_decimal(T value, int32_t end, Array<char> text) {
  std::array<char, sizeof "-9223372036854775808"> digits{};
  const auto length = static_cast<int32_t>(std::to_chars(digits.begin(), digits.end(), value).ptr - digits.begin());
  if (end < length || !holds_range(text, end - length, length)) return {};
  std::copy_n(digits.begin(), length, text.begin() + end - length);
  return end - length;
}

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

// One byte at a step, by the reflected Castagnoli polynomial.
inline std::optional<uint32_t> crc32c(uint32_t crc, Array<uint8_t> bytes, int32_t from, int32_t end) {
  static constexpr auto remainders = [] {
    std::array<uint32_t, 256> rows{};
    for (uint32_t byte = 0; byte < rows.size(); byte++) {
      rows[byte] = byte;
      for (int bit = 0; bit < 8; bit++) rows[byte] = rows[byte] >> 1 ^ ((rows[byte] & 1) != 0 ? 0x82f63b78 : 0);
    }
    return rows;
  }();
  if (from < 0 || end < from || !holds_range(bytes, from, end - from)) return {};
  for (const uint8_t byte : bytes.subspan(from, end - from)) crc = crc >> 8 ^ remainders[(crc ^ byte) & 0xff];
  return crc;
}

}  // namespace vm::intrinsic_body
