#include "statistics.hpp"

#include <algorithm>
#include <cmath>

namespace vm::bench {

double Samples::quantile(double fraction) const {
  std::vector<double> sorted = values;
  std::sort(sorted.begin(), sorted.end());
  const double place = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - std::floor(place));
}

Samples Samples::divided_by(double divisor) const {
  Samples result = *this;
  for (double& value : result.values) value /= divisor;
  return result;
}

Ratio ratio_of(const Samples& numerator, const Samples& denominator) {
  const double value = numerator.median() / denominator.median();
  const bool knows_noise = numerator.has_spread() && denominator.has_spread();
  return {value, knows_noise && std::max(value, 1 / value) - 1 > numerator.spread() + denominator.spread()};
}

double geometric_mean(const std::vector<double>& values) {
  double logarithms = 0;
  for (const double value : values) logarithms += std::log(value);
  return std::exp(logarithms / static_cast<double>(values.size()));
}

}  // namespace vm::bench
