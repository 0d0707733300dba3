// --histogram=methods
#include "base/format.hpp"
#include "trace/names.hpp"
#include "trace/run_histogram.hpp"

namespace vm {
namespace {

class MethodHistogram final : public RunHistogram {
  void name_steps(const StepRun& run, const AddSteps& add) override {
    add(format("{}{}", dotted_name(*run.method), run.method->descriptor().view()), run.length);
  }
};

}  // namespace

std::unique_ptr<Histogram> make_method_histogram() { return std::make_unique<MethodHistogram>(); }

}  // namespace vm
