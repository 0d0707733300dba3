// --histogram=lines
#include "base/format.hpp"
#include "trace/histograms.hpp"
#include "trace/names.hpp"
#include "trace/per_method.hpp"

namespace vm {
namespace {

// "a/b/Tour.java:7". The class stands in for an unknown file, and ? for an unknown line.
std::string line_name(const Method& method, uint32_t bci) {
  const std::string file = file_name(method);
  const std::string_view package = method.holder()->package().view();
  const int line = method.line_number_at(static_cast<int>(bci));
  return format(
      "{}:{}",
      file.empty() ? method.holder()->external_name() : format("{}{}{}", package, package.empty() ? "" : "/", file),
      line < 0 ? "?" : std::to_string(line));
}

class LineHistogram final : public Histogram {
 public:
  void trace(const Step& step) override {
    const Method& method = step.method();
    uint64_t*& counter = counters_.get(method, [&] { return ByBci(method.code().bytes.size()); })[step.bci];
    if (counter == nullptr) counter = &counts_[line_name(method, step.bci)];
    ++*counter;
  }

  Counts counts() const override { return counts_; }

 private:
  using ByBci = std::vector<uint64_t*>;

  Counts counts_;
  PerMethod<ByBci> counters_;
};

}  // namespace

std::unique_ptr<Histogram> make_line_histogram() { return std::make_unique<LineHistogram>(); }

}  // namespace vm
