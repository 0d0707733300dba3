#include "trace/run_histogram.hpp"

namespace vm {

void RunHistogram::trace_runs(const Runs& runs) {
  std::span<uint64_t> times = times_;  // A copy can stay in registers.
  for (const TrailEntry& entry : runs.entries) {
    const uint32_t number = entry.run().number;
    if (number >= times.size() || times[number] == 0) [[unlikely]] {
      learn(entry.run());
      times = times_;
    }
    times[number]++;
  }
}

void RunHistogram::learn(const StepRun& run) {
  if (run.number >= times_.size()) times_.resize(2 * size_t{run.number} + 1);
  if (run.length == 0) return;
  name_steps(run, [&](const std::string& name, uint32_t count) {
    shares_.push_back({&*names_.insert(name).first, run.number, count});
  });
}

Histogram::Counts RunHistogram::counts() const {
  Counts named;
  for (const Share& share : shares_) named[*share.name] += times_[share.run_number] * share.steps;
  return named;
}

}  // namespace vm
