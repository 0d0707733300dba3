// Exponentials, logarithms, and the functions that are made of them.
#include <array>
#include <cmath>
#include <cstdlib>

#include "base/math/double_double.hpp"
#include "base/math/elementary.hpp"
#include "base/math/table_series.hpp"

namespace vm::math {
namespace {

// Both tables cut an octave, from one power of two to the next, into this many steps.
constexpr int octave_bits = 8;
constexpr int octave_steps = 1 << octave_bits;

// 2^(i / octave_steps) is value * (1 + error).
struct PowerRow {
  double value;
  double error;
};

constexpr auto powers_of_two = [] {
  std::array<PowerRow, octave_steps> table{};
  for (int i = 0; i < octave_steps; i++) {
    const series::Quad power = series::exp(series::ln2 * i / octave_steps);
    const auto value = static_cast<double>(power);
    table[i] = {value, static_cast<double>(power / value - 1)};
  }
  return table;
}();

// 2^octaves * value * (1 + excess)
struct Exponential {
  // The result must be a normal number.
  DoubleDouble times_two_to(int more_octaves) const {
    const double scaled = with_bits(bits_of(value) + (static_cast<uint64_t>(octaves + more_octaves) << fraction_bits));
    return {scaled, scaled * excess};
  }

  int octaves;
  double value;
  double excess;
};

constexpr auto steps_in_one = static_cast<double>(octave_steps / series::ln2);

// e^x = 2^(steps / octave_steps) * e^r. The magnitude of x is less than 1000.
[[gnu::always_inline]] inline Exponential exponential_of(DoubleDouble x, Integer steps) {
  constexpr DoubleDouble step = series::split(series::ln2 / octave_steps, 34);
  const double r = (x.high - steps.real * step.high) + (x.low - steps.real * step.low);
  const PowerRow row = powers_of_two[steps.value & (octave_steps - 1)];
  const double square = r * r;
  const double curve =
      (row.error + square * polynomial(r, 1.0 / 2, 1.0 / 6)) + square * square * polynomial(r, 1.0 / 24, 1.0 / 120);
  return {steps.value >> octave_bits, row.value, r + curve};
}

[[gnu::always_inline]] inline Exponential exponential_of(DoubleDouble x) {
  return exponential_of(x, nearest_integer(x.rounded() * steps_in_one));
}

// For a result that may overflow or be subnormal.
[[gnu::noinline]] double extreme_exp(double high, double low) {
  if (std::fabs(high) > 800) return high > 0 ? infinity : 0;
  const Exponential exponential = exponential_of({high, low});
  if (high > 0) return exponential.times_two_to(-512).rounded() * 0x1p512;
  const DoubleDouble raised = exponential.times_two_to(1022);
  if (raised.rounded() >= 1) return raised.rounded() * 0x1p-1022;
  // Beside 1 the result is rounded at the place of a subnormal's last bit, so that it is rounded only once.
  const DoubleDouble sum = exact_sum(1, raised.high);
  return ((sum.high + (sum.low + raised.low)) - 1) * 0x1p-1022;
}

// Within this many octaves of 1, neither part of an Exponential overflows or is subnormal.
constexpr int ordinary_octaves = 900;

[[gnu::always_inline]] inline double exp_of(DoubleDouble x) {
  return std::fabs(x.high) < ordinary_octaves * static_cast<double>(series::ln2)
             ? exponential_of(x).times_two_to(0).rounded()
             : extreme_exp(x.high, x.low);
}

// Each step of an octave has an inverse of only nine bits, so that its product with a significand, less 1, fits in a
// double. The first and the last are 1 and 1/2, so nothing cancels in the logarithm of a number near 1.
constexpr auto inverses = [] {
  constexpr int denominator = 1 << 9;
  std::array<double, octave_steps + 1> table{};
  for (int i = 0; i <= octave_steps; i++) {
    const int numerator = (2 * denominator * octave_steps / (octave_steps + i) + 1) / 2;
    table[i] = static_cast<double>(numerator) / denominator;
  }
  return table;
}();

// A function's values at the numbers that have those inverses.
template <typename Function>
constexpr auto at_each_step(Function function) {
  std::array<DoubleDouble, inverses.size()> table{};
  for (size_t i = 0; i < table.size(); i++) table[i] = function(series::Quad{1} / inverses[i]);
  return table;
}

// `high` is a multiple of 2^-42, so that it can be added exactly to that of any number of octaves.
constexpr auto logarithms = at_each_step([](series::Quad x) {
  const series::Quad logarithm = series::log(x);
  const double high = static_cast<double>(static_cast<int64_t>(logarithm * 0x1p42)) * 0x1p-42;
  return DoubleDouble{high, static_cast<double>(logarithm - high)};
});

constexpr DoubleDouble cube_root_for_table(series::Quad logarithm) { return series::split(series::exp(logarithm / 3)); }
constexpr auto cube_roots = at_each_step([](series::Quad x) { return cube_root_for_table(series::log(x)); });

// Exactly 2^octaves * (1 + r) / inverses[step], where the magnitude of r is less than 2^-8.
struct Factors {
  int octaves;
  size_t step;
  double r;
};

bool is_positive_and_finite(double x) { return bits_of(x) - 1 < bits_of(infinity) - 1; }

[[gnu::always_inline]] inline Factors factors_of(double x) {
  int bias = exponent_bias;
  if (bits_of(x) <= fraction_mask) [[unlikely]] {
    x *= power_of_two(fraction_bits);
    bias += fraction_bits;
  }
  const size_t step = (((bits_of(x) & fraction_mask) >> (fraction_bits - octave_bits - 1)) + 1) / 2;
  const auto [high, low] = split(masked(x, fraction_mask, bits_of(1)));
  return {static_cast<int>(bits_of(x) >> fraction_bits) - bias, step,
          (high * inverses[step] - 1) + low * inverses[step]};
}

// The logarithm up to the first power of r. It has been split.
[[gnu::always_inline]] inline DoubleDouble linear_logarithm(Factors x) {
  constexpr DoubleDouble octave = logarithms.back();
  const DoubleDouble step = logarithms[x.step];
  const DoubleDouble sum = split({x.octaves * octave.high + step.high, x.r});
  return {sum.high, (x.octaves * octave.low + step.low) + sum.low};
}

[[gnu::always_inline]] inline DoubleDouble logarithm_of(double x) {
  const Factors factors = factors_of(x);
  const auto [high, low] = linear_logarithm(factors);
  const double r = factors.r;
  const double square = r * r;
  return {high, (low + square * polynomial(r, -1.0 / 2, 1.0 / 3)) +
                    square * square * polynomial(r, -1.0 / 4, 1.0 / 5, -1.0 / 6, 1.0 / 7)};
}

// A large exponent magnifies the error, so here the square of r is not rounded either.
DoubleDouble precise_logarithm_of(double x) {
  const Factors factors = factors_of(x);
  const DoubleDouble linear = linear_logarithm(factors);
  const double r = factors.r;
  const auto [r_high, r_low] = split(r);
  const DoubleDouble sum = exact_sum(linear.high, -0.5 * r_high * r_high);
  const double rest = r * r * r * polynomial(r, 1.0 / 3, -1.0 / 4, 1.0 / 5, -1.0 / 6, 1.0 / 7, -1.0 / 8);
  return split({sum.high, ((linear.low - 0.5 * r_low * (r + r_high)) + sum.low) + rest});
}

double special_logarithm(double x) { return x == 0 ? -infinity : x < 0 ? invalid : x; }

// From here on, every double is even, and takes any power but that of 1 out of range.
constexpr double huge_exponent = 0x1p64;

// Above this range, the error of the plain logarithm would show in a power. Below it, the powers of neighbouring
// numbers can differ by less than the error of an Exponential.
constexpr double least_usual_exponent = 0x1p-6;
constexpr double usual_exponent_limit = 32;

bool is_usual_exponent(double y) {
  constexpr uint64_t least = bits_of(least_usual_exponent) << 1;
  return (bits_of(y) << 1) - least < (bits_of(usual_exponent_limit) << 1) - least;
}

// Rounds away what is finer than that error. Otherwise a power could fall where one row gives way to the next.
DoubleDouble coarsened(DoubleDouble x) {
  const auto [high, low] = exact_sum(x.high, x.low);
  return {high, nearest_integer(low * 0x1p59).real * 0x1p-59};
}

// Programs expect these to equal the literals, and 10^23 lies exactly between two doubles.
constexpr int most_decimal_places = 300;
constexpr auto powers_of_ten = [] {
  std::array<double, 2 * most_decimal_places + 1> table{};
  series::Quad power = 1;
  for (int i = 0; i <= most_decimal_places; i++, power *= 10) {
    table[most_decimal_places + i] = static_cast<double>(power);
    table[most_decimal_places - i] = static_cast<double>(1 / power);
  }
  return table;
}();

[[gnu::noinline]] double unusual_power(double x, double y) {
  if (is_positive_and_finite(x) && std::fabs(y) < huge_exponent) {
    const DoubleDouble exponent = product(split(y), precise_logarithm_of(x));
    return exp_of(std::fabs(y) < least_usual_exponent ? coarsened(exponent) : exponent);
  }
  if (y == 0) return 1;
  if (std::isnan(x) || std::isnan(y)) return std::isnan(x) ? x : y;
  const double size = std::fabs(x);
  const double out_of_range = (size > 1) == (y > 0) ? infinity : 0;
  if (std::fabs(y) >= huge_exponent) return size != 1 ? out_of_range : std::isinf(y) ? invalid : 1;
  const bool is_whole = std::fabs(y) >= 0x1p53 || static_cast<double>(static_cast<int64_t>(y)) == y;
  const bool is_odd = is_whole && std::fabs(y) < 0x1p53 && static_cast<int64_t>(y) % 2 != 0;
  if (!is_positive_and_finite(size)) return is_odd ? std::copysign(out_of_range, x) : out_of_range;
  if (!is_whole) return invalid;
  const double power = pow(size, y);
  return is_odd ? -power : power;
}

}  // namespace

double exp(double x) { return std::isnan(x) ? x : exp_of({x, -0.0}); }

double log(double x) { return is_positive_and_finite(x) ? logarithm_of(x).rounded() : special_logarithm(x); }

double log10(double x) {
  constexpr DoubleDouble log10_of_e = series::split(1 / (3 * series::ln2 + series::log(1.25)));
  return is_positive_and_finite(x) ? product(log10_of_e, logarithm_of(x)).rounded() : special_logarithm(x);
}

// Calls overlap only as far as the processor can hold their floating-point operations, so the tests are of integers.
double pow(double x, double y) {
  // One operation gives each of these common ones, correctly rounded.
  if (bits_of(y) == bits_of(2)) return std::isnan(x) ? x : x * x;
  if (bits_of(x) == bits_of(10) && std::fabs(y) <= most_decimal_places && static_cast<int>(y) == y) [[unlikely]]
    return powers_of_ten[most_decimal_places + static_cast<int>(y)];
  if (!is_positive_and_finite(x) || !is_usual_exponent(y)) [[unlikely]]
    return unusual_power(x, y);
  if (bits_of(y) == bits_of(0.5)) [[unlikely]]
    return std::sqrt(x);
  const DoubleDouble logarithm = logarithm_of(x);
  const auto [y_high, y_low] = split(y);
  const DoubleDouble exponent{y_high * logarithm.high, y_low * logarithm.high + y * logarithm.low};
  const Integer steps = nearest_integer(y * steps_in_one * logarithm.rounded());
  if (std::abs(steps.value) > ordinary_octaves * octave_steps) [[unlikely]]
    return extreme_exp(exponent.high, exponent.low);
  return exponential_of(exponent, steps).times_two_to(0).rounded();
}

double cbrt(double x) {
  static constexpr std::array of_octaves{DoubleDouble{1, 0}, cube_root_for_table(series::ln2),
                                         cube_root_for_table(2 * series::ln2)};
  if (!is_positive_and_finite(std::fabs(x))) return x;
  const auto [octaves, step, r] = factors_of(std::fabs(x));
  constexpr int offset = 400;  // Makes the dividend positive, so that the quotient is rounded down.
  const auto dividend = static_cast<unsigned>(octaves + 3 * offset);
  const DoubleDouble root = product(of_octaves[dividend % 3], cube_roots[step]);
  const double excess = r * polynomial(r, 1.0 / 3, -1.0 / 9, 5.0 / 81, -10.0 / 243, 22.0 / 729, -154.0 / 6561);
  return (root.high + (root.low + root.rounded() * excess)) *
         std::copysign(power_of_two(static_cast<int>(dividend / 3) - offset), x);
}

double tanh(double x) {
  const double size = std::fabs(x);
  if (size < 0x1p-27 || std::isnan(x)) return x;
  if (size > 20) return std::copysign(1, x);
  // Here too much would cancel in the quotient.
  if (size < 0.125) {
    return x + x * (x * x) *
                   polynomial(x * x, -1.0 / 3, 2.0 / 15, -17.0 / 315, 62.0 / 2835, -1382.0 / 155925, 21844.0 / 6081075,
                              -929569.0 / 638512875, 6404582.0 / 10854718875);
  }
  const auto [high, low] = exponential_of({2 * size, -0.0}).times_two_to(0);
  const DoubleDouble less = exact_sum(high, -1);
  const DoubleDouble more = exact_sum(high, 1);
  return std::copysign(quotient({less.high, less.low + low}, {more.high, more.low + low}), x);
}

}  // namespace vm::math
