// sin, cos and tan. An angle is a whole number of steps around the circle, and a small rest.
#include <array>
#include <bit>
#include <cmath>

#include "base/math/double_double.hpp"
#include "base/math/elementary.hpp"
#include "base/math/table_series.hpp"

namespace vm::math {
namespace {

constexpr int circle_bits = 8;
constexpr uint32_t circle_steps = 1 << circle_bits;
constexpr uint32_t right_angle = circle_steps / 4;
constexpr series::Quad angle_step = 2 * series::pi / circle_steps;

// Below this, the second term of each function's series is less than half an ulp.
constexpr double tiny_angle = 0x1p-27;

constexpr auto sines = [] {
  std::array<DoubleDouble, circle_steps> table{};
  for (uint32_t i = 1; i <= right_angle; i++) {
    const DoubleDouble sine = series::split(i == right_angle ? 1 : series::sin(i * angle_step));
    table[i] = table[2 * right_angle - i] = sine;
    table[2 * right_angle + i] = table[circle_steps - i] = {-sine.high, -sine.low};
  }
  return table;
}();

struct Angle {
  uint32_t steps;
  DoubleDouble rest;  // In radians, and at most half a step.
};

// The bits of 1 / (2 pi), from 64 places before the point: echo 'scale=400; obase=16; 1/(8*a(1))' | bc -l
constexpr std::array<uint64_t, 20> turns_in_radian{0,
                                                   0x28be60db9391054a,
                                                   0x7f09d5f47d4d3770,
                                                   0x36d8a5664f10e410,
                                                   0x7f9458eaf7aef158,
                                                   0x6dc91b8e909374b8,
                                                   0x01924bba82746487,
                                                   0x3f877ac72c4a69cf,
                                                   0xba208d7d4baed121,
                                                   0x3a671c09ad17df90,
                                                   0x4e64758e60d4ce7d,
                                                   0x272117e2ef7e4a0e,
                                                   0xc7fe25fff7816603,
                                                   0xfbcbc462d6829b47,
                                                   0xdb4d9fb3c9f2c26d,
                                                   0xd3d18fd9a797fa8b,
                                                   0x5d49eeb1faf97c5e,
                                                   0xcf41ce7de294a4ba,
                                                   0x9afed7ec47e35742,
                                                   0x1580cc11bf1edaea};

// Payne and Hanek's reduction. The early bits of 1 / (2 pi) give only whole turns, and the late ones too little to
// matter. 192 bits are enough, since no double is nearer than 2^-62 to a multiple of a right angle.
[[gnu::noinline]] Angle reduce_exactly(double x) {
  using Wide = unsigned __int128;
  const uint64_t digits = (bits_of(x) & fraction_mask) | uint64_t{1} << fraction_bits;
  const size_t first_bit = (bits_of(std::fabs(x)) >> fraction_bits) + 64 - exponent_bias - fraction_bits;
  const auto times_word = [&](size_t index) {
    const uint64_t* words = &turns_in_radian[first_bit / 64 + index];
    return Wide{digits} * (words[0] << first_bit % 64 | words[1] >> 1 >> (63 - first_bit % 64));
  };
  const Wide part_of_turn = (times_word(0) << 64) + times_word(1) + (times_word(2) >> 64);
  const Wide turn = x < 0 ? -part_of_turn : part_of_turn;

  const Wide part_of_step = turn << circle_bits;
  const auto rounds_up = static_cast<uint32_t>(part_of_step >> 127);
  const Wide distance = rounds_up != 0 ? -part_of_step : part_of_step;
  const int zeros = std::countl_zero(static_cast<uint64_t>(distance >> 64) | 1);
  const double unit = power_of_two(-zeros - 26) * (1 - 2 * static_cast<int>(rounds_up));
  const Wide normal = distance << zeros;
  const DoubleDouble part{static_cast<double>(static_cast<int64_t>(normal >> (128 - 26))) * unit,
                          static_cast<double>(static_cast<int64_t>(normal << 26 >> 65)) * 0x1p-63 * unit};
  constexpr DoubleDouble step = series::split(angle_step);
  return {static_cast<uint32_t>(turn >> (128 - circle_bits)) + rounds_up, product(part, step)};
}

// Cody and Waite's reduction. The step is cut into three parts, of which the first two have exact multiples.
[[gnu::always_inline]] inline Angle reduce(double x) {
  constexpr double first = series::split(angle_step, 27).high;
  constexpr double second = static_cast<double>(static_cast<int64_t>((angle_step - first) * 0x1p59)) * 0x1p-59;
  constexpr auto third = static_cast<double>(angle_step - first - second);
  constexpr auto steps_in_radian = static_cast<double>(1 / angle_step);
  if (std::fabs(x) > 0x1p20) return reduce_exactly(x);
  const Integer steps = nearest_integer(x * steps_in_radian);
  const DoubleDouble rest{(x - steps.real * first) - steps.real * second, steps.real * -third};
  // So much has cancelled that the error in the third part would show.
  if (std::fabs(rest.rounded()) < std::fabs(x) * 0x1p-40) [[unlikely]]
    return reduce_exactly(x);
  return {static_cast<uint32_t>(steps.value), rest};
}

// sin(a + r) = sin a + r cos a + (cos r - 1) sin a + (sin r - r) cos a
[[gnu::always_inline]] inline DoubleDouble sine_of(Angle angle, uint32_t more_steps = 0) {
  const DoubleDouble sine = sines[(angle.steps + more_steps) % circle_steps];
  const DoubleDouble cosine = sines[(angle.steps + more_steps + right_angle) % circle_steps];
  const double r = angle.rest.rounded();
  const double square = r * r;
  const double curve = sine.rounded() * polynomial(square, -1.0 / 2, 1.0 / 24, -1.0 / 720) +
                       cosine.rounded() * r * polynomial(square, -1.0 / 6, 1.0 / 120, -1.0 / 5040);
  const DoubleDouble slope = product(cosine, split(angle.rest));
  const DoubleDouble line = exact_sum(sine.high, slope.high);
  return {line.high, ((sine.low + slope.low) + line.low) + square * curve};
}

bool is_ordinary_angle(double x) {
  return bits_of(std::fabs(x)) - bits_of(tiny_angle) < bits_of(infinity) - bits_of(tiny_angle);
}

double at_special_angle(double x, double if_tiny) { return std::isinf(x) ? invalid : std::isnan(x) ? x : if_tiny; }

}  // namespace

double sin(double x) { return is_ordinary_angle(x) ? sine_of(reduce(x)).rounded() : at_special_angle(x, x); }

double cos(double x) {
  return is_ordinary_angle(x) ? sine_of(reduce(x), right_angle).rounded() : at_special_angle(x, 1);
}

double tan(double x) {
  if (!is_ordinary_angle(x)) return at_special_angle(x, x);
  const Angle angle = reduce(x);
  return quotient(sine_of(angle), sine_of(angle, right_angle));
}

}  // namespace vm::math
