// --histogram=pairs: each step, with the one that its thread took before.
#include <array>

#include "trace/histograms.hpp"
#include "trace/opcode_index.hpp"

namespace vm {
namespace {

class PairHistogram final : public Histogram {
 public:
  void trace(const Step& step) override {
    if (step.thread >= previous_.size()) previous_.resize(step.thread + 1, start);
    const size_t index = opcode_index(step.instruction());
    counts_[previous_[step.thread]][index]++;
    previous_[step.thread] = index;
  }

  Counts counts() const override {
    Counts named;
    for (size_t first = 0; first <= start; first++) {
      for (size_t second = 0; second < opcode_index_count; second++) {
        if (counts_[first][second] == 0) continue;
        named[(first == start ? "(start)" : opcode_name(first)) + ", " + opcode_name(second)] = counts_[first][second];
      }
    }
    return named;
  }

 private:
  static constexpr size_t start = opcode_index_count;

  std::vector<size_t> previous_;  // By thread.
  std::array<std::array<uint64_t, opcode_index_count>, start + 1> counts_{};
};

}  // namespace

std::unique_ptr<Histogram> make_pair_histogram() { return std::make_unique<PairHistogram>(); }

}  // namespace vm
