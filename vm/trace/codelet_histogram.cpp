// --histogram=codelets and codelet-pairs. Generated code does the counting, so these want no step.
#include "interp/dispatch_counts.hpp"
#include "interp/interpreter.hpp"
#include "trace/histograms.hpp"

namespace vm {
namespace {

class CodeletHistogram final : public Histogram {
 public:
  explicit CodeletHistogram(bool of_pairs) : of_pairs_(of_pairs) {}

  uint64_t next_wanted_step() const override { return no_step; }
  void trace(const Step& /*step*/) override {}

  // A codelet's name has commas, so a semicolon parts a pair.
  Counts counts() const override {
    DispatchCounts& dispatches = Interpreter::get().dispatch_counts;
    Counts named;
    for (const DispatchCounts::Row& row : of_pairs_ ? dispatches.pair_rows() : dispatches.codelet_rows()) {
      const std::string previous = row.previous.empty() ? "(start)" : row.previous;
      named[of_pairs_ ? previous + "; " + row.name : row.name] = row.count;
    }
    return named;
  }

 private:
  bool of_pairs_;
};

}  // namespace

std::unique_ptr<Histogram> make_codelet_histogram() { return std::make_unique<CodeletHistogram>(false); }

std::unique_ptr<Histogram> make_codelet_pair_histogram() { return std::make_unique<CodeletHistogram>(true); }

}  // namespace vm
