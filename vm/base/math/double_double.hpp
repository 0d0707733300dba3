#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

// Arithmetic with more precision than a double has, by Dekker's methods.
namespace vm::math {

constexpr uint64_t bits_of(double value) { return std::bit_cast<uint64_t>(value); }
constexpr double with_bits(uint64_t bits) { return std::bit_cast<double>(bits); }

inline constexpr int fraction_bits = 52;
inline constexpr int exponent_bias = 1023;
inline constexpr uint64_t fraction_mask = (uint64_t{1} << fraction_bits) - 1;
inline constexpr double infinity = with_bits(0x7ff0'0000'0000'0000);
// Machines differ in the NaN that an invalid operation makes. This is x86's.
inline constexpr double invalid = with_bits(0xfff8'0000'0000'0000);

constexpr double power_of_two(int exponent) {
  return with_bits(static_cast<uint64_t>(exponent + exponent_bias) << fraction_bits);
}

// Keeps some bits of a value, and sets others.
constexpr double masked(double value, uint64_t kept, uint64_t set = 0) {
  if (std::is_constant_evaluated()) return with_bits((bits_of(value) & kept) | set);
  // As a vector it stays in its register. The way through an integer register is several times as long.
  using Reals [[gnu::vector_size(16)]] = double;
  using Words [[gnu::vector_size(16)]] = uint64_t;
  return reinterpret_cast<Reals>((reinterpret_cast<Words>(Reals{value, value}) & kept) | set)[0];
}

// The first bits of a value. The product of two with 26 bits each is exact.
constexpr double leading(double value, int bits = 26) {
  return masked(value, ~uint64_t{0} << (fraction_bits + 1 - bits));
}

struct Integer {
  double real;
  int32_t value;
};

// The sum has no room for a fraction, so adding rounds, and leaves the integer in the low bits.
inline Integer nearest_integer(double value) {
  constexpr double shifter = 0x1.8p52;
  const double shifted = value + shifter;
  return {shifted - shifter, static_cast<int32_t>(bits_of(shifted))};
}

// A sum that has not been rounded. `low` is much the smaller, but may be more than an ulp of `high`.
struct DoubleDouble {
  constexpr double rounded() const { return high + low; }

  double high;
  double low;
};

// `larger` is zero, or else is at least as large in magnitude.
constexpr DoubleDouble exact_sum(double larger, double smaller) {
  const double sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

// These give `high` only 26 bits.
constexpr DoubleDouble split(double value) { return {leading(value), value - leading(value)}; }
constexpr DoubleDouble split(DoubleDouble value) {
  const double high = leading(value.rounded());
  return {high, (value.high - high) + value.low};
}

// Both have been split.
constexpr DoubleDouble product(DoubleDouble left, DoubleDouble right) {
  return {left.high * right.high, left.low * right.high + left.rounded() * right.low};
}

// A quotient of 26 bits, corrected by its remainder.
constexpr double quotient(DoubleDouble dividend, DoubleDouble divisor) {
  const double inverse = 1 / divisor.rounded();
  const double estimate = leading(dividend.rounded() * inverse);
  const auto [high, low] = split(divisor);
  return estimate + (((dividend.high - estimate * high) + dividend.low) - estimate * low) * inverse;
}

// The coefficients start with the constant one. Taking them in pairs halves the chain of Horner's rule.
template <typename... Rest>
constexpr double polynomial(double x, double constant, double linear, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return constant + x * linear;
  } else if constexpr (sizeof...(rest) == 1) {
    return (constant + x * linear) + x * x * (rest + ...);
  } else {
    return (constant + x * linear) + x * x * polynomial(x, rest...);
  }
}

}  // namespace vm::math
