#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/settings/trace_options.hpp"
#include "trace/analysis.hpp"

// The analyses, a file each. Making one can throw std::runtime_error, with a message for the user.
namespace vm {

// Counts each step under exactly one name.
class Histogram : public Analysis {
 public:
  using Counts = std::map<std::string, uint64_t>;  // By name, in modified UTF-8.

  virtual Counts counts() const = 0;
};

std::unique_ptr<Histogram> make_bytecode_histogram();
std::unique_ptr<Histogram> make_pair_histogram();
std::unique_ptr<Histogram> make_method_histogram();
std::unique_ptr<Histogram> make_line_histogram();
// These two count dispatches instead.
std::unique_ptr<Histogram> make_codelet_histogram();
std::unique_ptr<Histogram> make_codelet_pair_histogram();

// `histograms` go with those that `wishes` names.
std::unique_ptr<Analysis> make_report(const TraceOptions& wishes, std::vector<const Histogram*> histograms);
std::unique_ptr<Analysis> make_budget(uint64_t steps);
std::unique_ptr<Analysis> make_profile(const TraceOptions& wishes);
std::unique_ptr<Analysis> make_user_closure(const std::string& library_and_arguments);
// `printer` may be null.
std::unique_ptr<Analysis> make_debugger(const TraceOptions& wishes, Analysis* printer);

// "app", "a.* !a.B.*" or "within a.B.f"
std::string describe_scope(const TraceOptions& wishes);

}  // namespace vm
