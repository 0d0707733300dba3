// --histogram=methods
#include "base/format.hpp"
#include "trace/histograms.hpp"
#include "trace/names.hpp"
#include "trace/per_method.hpp"

namespace vm {
namespace {

class MethodHistogram final : public Histogram {
 public:
  void trace(const Step& step) override {
    const Method& method = step.method();
    ++*counters_.get(method, [&] { return &counts_[format("{}{}", dotted_name(method), method.descriptor().view())]; });
  }

  Counts counts() const override { return counts_; }

 private:
  Counts counts_;
  PerMethod<uint64_t*> counters_;
};

}  // namespace

std::unique_ptr<Histogram> make_method_histogram() { return std::make_unique<MethodHistogram>(); }

}  // namespace vm
