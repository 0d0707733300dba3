#include "warnings.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/format.hpp"
#include "base/text/printable.hpp"

namespace vm::bench {
namespace {

constexpr double shortest_useful_nanoseconds = 1e6;
// Paths and the locale move a count a little.
constexpr double same_work_tolerance = 0.01;

bool is_noisy(const BenchmarkResult& result) {
  return std::any_of(result.scores.begin(), result.scores.end(),
                     [](const Score& score) { return score.nanoseconds.is_noisy(); });
}

bool is_too_short(const BenchmarkResult& result) {
  return result.scores.front().nanoseconds.median() < shortest_useful_nanoseconds;
}

bool does_other_work(const BenchmarkResult& result, const Baseline& baseline) {
  const auto found = baseline.entries.find(result.name);
  return found != baseline.entries.end() &&
         std::abs(result.per_bytecode(static_cast<double>(found->second.bytecodes)) - 1) > same_work_tolerance;
}

}  // namespace

std::vector<std::string> warnings_about(const Results& results) {
  std::vector<std::string> warnings;
  const auto warn_of = [&](const std::function<bool(const BenchmarkResult&)>& applies, const std::string& before,
                           const char* after) {
    std::string names;
    for (const BenchmarkResult& result : results.benchmarks) {
      if (applies(result)) names += (names.empty() ? "" : ", ") + printable(result.name);
    }
    if (!names.empty()) warnings.push_back(before + names + after);
  };

  if (!results.floor.has_spread()) {
    warnings.push_back(format("the noise is unknown with fewer than {} repeats.", Samples::fewest_for_spread));
  }
  warn_of(is_noisy,
          format("the noise is too high to conclude, with a spread over {:.0f}%, in ", 100 * Samples::noisy_spread),
          ". Stop other programs, or raise --repeats.");
  warn_of(is_too_short, "there is under a millisecond of work in ", ", which is too little to time. Give it more.");
  warn_of(&BenchmarkResult::output_varies, "the output of ",
          " changes from run to run, so the results were not compared, and the counts may vary too.");
  if (!results.baseline) return warnings;

  const Baseline& baseline = *results.baseline;
  if (baseline.processor != results.processor) {
    warnings.push_back(format("the baseline comes from another processor, {}.", printable(baseline.processor)));
  }
  warn_of([&](auto& result) { return !baseline.entries.contains(result.name); }, "the baseline lacks ", ".");
  warn_of([&](auto& result) { return does_other_work(result, baseline); },
          "the baseline ran another number of bytecodes in ", ", so the work is not the same.");
  return warnings;
}

}  // namespace vm::bench
