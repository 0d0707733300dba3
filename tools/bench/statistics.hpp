#pragma once

#include <cstddef>
#include <vector>

namespace vm::bench {

// Times of the same work, in the order they were taken. There is at least one.
struct Samples {
  static constexpr double noisy_spread = 0.05;
  static constexpr size_t fewest_for_spread = 3;

  std::vector<double> values;

  double quantile(double fraction) const;
  double median() const { return quantile(0.5); }
  // The interquartile range over the median, which one disturbed run in five does not move.
  double spread() const { return (quantile(0.75) - quantile(0.25)) / median(); }
  bool has_spread() const { return values.size() >= fewest_for_spread; }
  bool is_noisy() const { return has_spread() && spread() > noisy_spread; }
  Samples divided_by(double divisor) const;
};

struct Ratio {
  double value;
  bool is_conclusive;  // The medians differ by more than the two spreads together.
};

Ratio ratio_of(const Samples& numerator, const Samples& denominator);

double geometric_mean(const std::vector<double>& values);

}  // namespace vm::bench
