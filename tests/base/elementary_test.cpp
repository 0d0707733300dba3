// The oracle is the C library's functions on long double, which has at least eleven more bits.
// programs/MathFunctions.java compares the special cases with HotSpot's.
#include "base/math/elementary.hpp"

#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <vector>

#include "base/random_sequence.hpp"

namespace vm::test {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr double quarter_turn = std::numbers::pi / 2;

// The same on every machine.
class Arguments {
 public:
  double between(double low, double high) { return low + (high - low) * fraction(); }
  double whole(double low, double high) { return std::floor(between(low, high)); }
  // From 2^low to 2^high, as often in each octave.
  double sized(int low, int high) {
    const double significand = 1 + fraction();
    return std::ldexp(significand, static_cast<int>(whole(low, high)));
  }
  double with_any_sign(double size) { return fraction() < 0.5 ? -size : size; }

 private:
  double fraction() { return static_cast<double>(random_at(1, position_++) >> 12) * 0x1p-52; }

  uint64_t position_ = 0;
};

struct Point {
  double x;
  double y = 0;
};
using Domain = std::function<Point(Arguments&)>;

Domain evenly(double low, double high) {
  return [=](Arguments& some) { return Point{some.between(low, high)}; };
}
Domain positive(int low, int high) {
  return [=](Arguments& some) { return Point{some.sized(low, high)}; };
}
Domain of_both_signs(int low, int high) {
  return [=](Arguments& some) { return Point{some.with_any_sign(some.sized(low, high))}; };
}
Domain with_exponent(const Domain& base, const Domain& exponent) {
  return [=](Arguments& some) { return Point{base(some).x, exponent(some).x}; };
}

struct ElementaryFunction {
  const char* name;
  std::function<double(Point)> ours;
  std::function<long double(Point)> oracle;
  std::vector<Domain> domains;
  uint64_t digest;
};

template <double (*ours)(double), long double (*oracle)(long double)>
ElementaryFunction of_one(const char* name, const std::vector<Domain>& domains, uint64_t digest) {
  return {name, [](Point at) { return ours(at.x); }, [](Point at) { return oracle(at.x); }, domains, digest};
}

std::vector<ElementaryFunction> elementary_functions() {
  const std::vector<Domain> angles{
      evenly(-7, 7), of_both_signs(-30, 24), of_both_signs(20, 1024),
      [](Arguments& some) { return Point{some.whole(-1e6, 1e6) * quarter_turn}; },
      [](Arguments& some) { return Point{some.whole(-99, 99) * quarter_turn + some.with_any_sign(1) * 0x1p-34}; },
      // No double is nearer to a multiple of a right angle.
      [](Arguments& some) { return Point{some.with_any_sign(std::ldexp(6381956970095103, 797))}; }};
  const std::vector<Domain> sizes{positive(-1074, 1024), evenly(0.5, 3), evenly(0.99, 1.01)};
  const std::vector<Domain> powers{
      with_exponent(evenly(0, 100), evenly(-40, 40)), with_exponent(positive(-1074, 1024), evenly(-1.1, 1.1)),
      with_exponent(evenly(0.99, 1.01), evenly(-1e5, 1e5)),
      with_exponent(evenly(1 - 1e-13, 1 + 1e-13), of_both_signs(0, 66)),
      with_exponent(evenly(-10, 0), [](Arguments& some) { return Point{some.whole(-400, 400)}; })};
  return {
      of_one<math::sin, sinl>("sin", angles, 0xce6b0786a793aaab),
      of_one<math::cos, cosl>("cos", angles, 0xe83c1e10a8cdeed0),
      of_one<math::tan, tanl>("tan", angles, 0xc1303fa62226f9b4),
      of_one<math::exp, expl>("exp", {of_both_signs(-60, 11), evenly(-750, 712), evenly(-712, -704)},
                              0xd6d8d697a5513cdf),
      of_one<math::log, logl>("log", sizes, 0x7fe1aa5845e6b6fb),
      of_one<math::log10, log10l>("log10", sizes, 0xe367e2aa053f2b1b),
      of_one<math::cbrt, cbrtl>("cbrt", {of_both_signs(-1074, 1024)}, 0x52dfd71726b34b6b),
      of_one<math::tanh, tanhl>("tanh", {of_both_signs(-30, 6), evenly(-0.3, 0.3)}, 0xfaff51399dd167d8),
      {"pow", [](Point at) { return math::pow(at.x, at.y); }, [](Point at) { return powl(at.x, at.y); }, powers,
       0xbce637624260f46a},
  };
}

void for_each_point(const ElementaryFunction& function, int count, const std::function<void(Point)>& visit) {
  Arguments arguments;
  for (const Domain& domain : function.domains) {
    for (int i = 0; i < count; i++) visit(domain(arguments));
  }
}

long double error_in_ulps(double result, long double exact) {
  if (std::isinf(result) && result == static_cast<double>(exact)) return 0;
  return std::fabs(result - exact) / std::ldexp(1.0L, std::max(std::ilogb(exact), -1022) - 52);
}

TEST_CASE("an elementary function is within 0.52 ulp, and nearly always correctly rounded") {
  const int count = IS_EMULATED ? 500 : 20'000;
  for (const ElementaryFunction& function : elementary_functions()) {
    size_t misrounded = 0;
    for_each_point(function, count, [&](Point at) {
      const long double error = error_in_ulps(function.ours(at), function.oracle(at));
      if (!(error < 0.52)) FAIL(function.name << std::hexfloat << " of " << at.x << ", " << at.y << ": " << error);
      misrounded += error > 0.5 ? 1 : 0;
    });
    INFO(function.name);
    CHECK(misrounded <= 2 + count * function.domains.size() / 1000);
  }
}

// Recordings hold on to these bits, so a change here needs a new version of their format.
TEST_CASE("an elementary function gives the same bits on every machine") {
  for (const ElementaryFunction& function : elementary_functions()) {
    uint64_t digest = 0;
    for_each_point(function, 20'000,
                   [&](Point at) { digest = random_at(digest, std::bit_cast<uint64_t>(function.ours(at))); });
    INFO(function.name);
    CHECK(digest == function.digest);
  }
}

// Over the doubles on either side of `x`.
void check_rises_around(const char* name, double x, const std::function<double(double)>& function) {
  constexpr int reach = 12;
  for (int i = 0; i < reach; i++) x = std::nextafter(x, -unbounded);
  for (int i = 0; i < 2 * reach; i++) {
    const double next = std::nextafter(x, unbounded);
    if (!(function(x) <= function(next))) FAIL(name << " falls after " << std::hexfloat << x);
    x = next;
  }
}

// Within a row of a table, each step of the sum keeps the order of its arguments.
TEST_CASE("an elementary function is semi-monotonic where one row of its table gives way to the next") {
  const auto edge = [](int row, long double step) { return static_cast<double>((row + 0.5L) * step); };
  constexpr long double angle = std::numbers::pi_v<long double> / 128;
  constexpr long double exponent = std::numbers::ln2_v<long double> / 256;
  for (int row = -64; row < 64; row++) {
    check_rises_around("sin", edge(row, angle), math::sin);
    check_rises_around("cos", edge(row - 64, angle), math::cos);
    check_rises_around("tan", edge(row, angle), math::tan);
  }
  for (int row = -1024; row < 1024; row++) {
    check_rises_around("exp", edge(row, exponent), math::exp);
    check_rises_around("exp", edge(row - 1023 * 256, exponent), math::exp);
    for (const double base : {1.001, 2.0, 1e300}) {
      check_rises_around("pow", edge(row, exponent / logl(base)), [=](double y) { return math::pow(base, y); });
    }
  }
  // With so small an exponent, neighbouring bases differ by less than the error.
  for (int row = -8; row < 8; row++) {
    for (int i = 100; i < 2800; i += IS_EMULATED ? 50 : 1) {
      const double y = std::abs(edge(row, exponent)) / (i / 4.0);
      check_rises_around("pow", static_cast<double>(expl((row + 0.5L) * exponent / y)),
                         [=](double x) { return math::pow(x, y); });
    }
  }
  for (int row = 256; row < 512; row++) {
    for (const long double step : {0x1p-9L, 0x1p-8L, 0x1p900L}) {
      check_rises_around("log", edge(row, step), math::log);
      check_rises_around("log10", edge(row, step), math::log10);
      check_rises_around("pow", edge(row, step), [](double x) { return math::pow(x, 0.001); });
    }
  }
  SUCCEED();
}

}  // namespace
}  // namespace vm::test
