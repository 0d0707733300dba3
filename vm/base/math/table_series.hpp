#pragma once

#include <limits>

#include "base/math/double_double.hpp"

// The C++ compiler works out the tables of the elementary functions from these series, in IEEE's 128-bit format.
namespace vm::math::series {

#ifdef __x86_64__
using Quad = __float128;
#else
using Quad = long double;
static_assert(std::numeric_limits<Quad>::digits == 113);
#endif

// x + x * ratio / 3 + x * ratio^2 / 5 + ... is atanh(x) if `ratio` is x^2, and atan(x) if it is -x^2. x is at most 1/3.
constexpr Quad odd_powers(Quad x, Quad ratio) {
  Quad sum = 0;
  for (int n = 75; n >= 1; n -= 2) sum = sum * ratio + Quad{1} / n;
  return sum * x;
}

// From 1/2 to 2.
constexpr Quad log(Quad x) {
  const Quad z = (x - 1) / (x + 1);
  return 2 * odd_powers(z, z * z);
}

// From -1 to 1.
constexpr Quad exp(Quad x) {
  Quad sum = 1;
  for (int n = 32; n >= 1; n--) sum = 1 + sum * x / n;
  return sum;
}

// Up to pi/2.
constexpr Quad sin(Quad x) {
  Quad sum = 1;
  for (int n = 38; n >= 2; n -= 2) sum = 1 - sum * x * x / (n * (n + 1));
  return sum * x;
}

inline constexpr Quad ln2 = log(2);
// Machin's formula.
inline constexpr Quad pi =
    16 * odd_powers(Quad{1} / 5, Quad{-1} / 25) - 4 * odd_powers(Quad{1} / 239, Quad{-1} / 57121);

// `high` gets the first bits.
constexpr DoubleDouble split(Quad value, int bits = 26) {
  const double high = leading(static_cast<double>(value), bits);
  return {high, static_cast<double>(value - high)};
}

}  // namespace vm::math::series
