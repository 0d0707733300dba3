// --histogram=lines
#include "base/format.hpp"
#include "trace/names.hpp"
#include "trace/run_histogram.hpp"

namespace vm {
namespace {

// "a/b/Tour.java:7". The class stands in for an unknown file, and ? for an unknown line.
std::string line_name(const Method& method, int line) {
  const std::string file = file_name(method);
  const std::string_view package = method.holder()->package().view();
  return format(
      "{}:{}",
      file.empty() ? method.holder()->external_name() : format("{}{}{}", package, package.empty() ? "" : "/", file),
      line < 0 ? "?" : std::to_string(line));
}

class LineHistogram final : public RunHistogram {
  void name_steps(const StepRun& run, const AddSteps& add) override {
    std::map<int, uint32_t> steps_by_line;
    for (const Instruction instruction : run.instructions())
      steps_by_line[run.method->line_number_at(static_cast<int>(instruction.bci()))]++;
    for (const auto& [line, steps] : steps_by_line) add(line_name(*run.method, line), steps);
  }
};

}  // namespace

std::unique_ptr<Histogram> make_line_histogram() { return std::make_unique<LineHistogram>(); }

}  // namespace vm
