// --histogram=pairs: each step, with the one that its thread took before.
#include <array>
#include <utility>

#include "trace/opcode_index.hpp"
#include "trace/run_histogram.hpp"

namespace vm {
namespace {

// The pairs inside a run follow from its count. Only the pair that joins two runs is counted each time.
class PairHistogram final : public RunHistogram {
 public:
  bool needs_order_of_runs() const override { return true; }

  void trace_runs(const Runs& runs) override {
    RunHistogram::trace_runs(runs);
    if (runs.thread_number >= latest_.size()) latest_.resize(runs.thread_number + 1, start);
    uint16_t latest = latest_[runs.thread_number];
    for (const TrailEntry& entry : runs.entries) {
      if (entry.run().length == 0) continue;
      const Ends ends = ends_[entry.run().number];
      joins_[std::exchange(latest, ends.last)][ends.first]++;
    }
    latest_[runs.thread_number] = latest;
  }

  Counts counts() const override {
    Counts named = RunHistogram::counts();
    for (size_t first = 0; first <= start; first++) {
      for (size_t second = 0; second < opcode_index_count; second++) {
        if (joins_[first][second] != 0) named[name_of(first, second)] += joins_[first][second];
      }
    }
    return named;
  }

 private:
  static constexpr uint16_t start = opcode_index_count;

  struct Ends {
    uint16_t first = start;
    uint16_t last = start;
  };

  static std::string name_of(size_t first, size_t second) {
    return (first == start ? "(start)" : opcode_name(first)) + ", " + opcode_name(second);
  }

  void name_steps(const StepRun& run, const AddSteps& add) override {
    if (run.number >= ends_.size()) ends_.resize(2 * size_t{run.number} + 1);
    Ends& ends = ends_[run.number];
    for (const Instruction instruction : run.instructions()) {
      const auto index = static_cast<uint16_t>(opcode_index(instruction));
      if (ends.first == start) {
        ends.first = index;
      } else {
        add(name_of(ends.last, index), 1);
      }
      ends.last = index;
    }
  }

  std::vector<uint16_t> latest_;  // By thread.
  std::vector<Ends> ends_;        // By the run's number.
  std::array<std::array<uint64_t, opcode_index_count>, start + 1> joins_{};
};

}  // namespace

std::unique_ptr<Histogram> make_pair_histogram() { return std::make_unique<PairHistogram>(); }

}  // namespace vm
