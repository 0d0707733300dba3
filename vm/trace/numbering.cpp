// --trace-scope and --trace-within
#include <string_view>

#include "trace/analyses.hpp"
#include "trace/patterns.hpp"

namespace vm {
namespace {

constexpr int unmatched_status = 2;  // As for any wrong command line.

// Tells the tracer what to number, and reports the patterns that never matched.
class Numbering final : public Analysis {
 public:
  explicit Numbering(const TraceOptions& wishes)
      : scope_("--trace-scope", wishes.scope, wishes.is_gated() ? "all" : "app"),
        within_("--trace-within", wishes.within, "!all"),
        is_cost_(wishes.reports || wishes.budget != 0 || !wishes.profile.empty()) {
    BytecodeTracer::set_scope([this](const Method& method) { return scope_.selects(method); });
    if (wishes.is_gated()) BytecodeTracer::set_gate([this](const Method& method) { return within_.selects(method); });
  }

  uint64_t next_wanted_step() const override { return no_step; }
  void trace(const Step& /*step*/) override {}

  // A count whose pattern matched nothing is too low, so the run must not end as a success.
  void amend(Ending& end) override {
    if (!has_run(end)) return;
    // A pattern can match a method that takes no step, or that another pattern leaves out.
    for (const MethodPatterns* patterns : {&scope_, &within_}) {
      for (std::string& option : patterns->unmatched(end.steps == 0)) end.unmatched.push_back(std::move(option));
    }
    const bool would_pass = static_cast<uint8_t>(end.status) == 0 && end.cause != std::string_view("quit");
    if (!is_cost_ || end.unmatched.empty() || !would_pass) return;
    end.cause = "unmatched";
    end.status = unmatched_status;
  }

  void finish(const Ending& end) override {
    if (!has_run(end)) return;
    scope_.report_unmatched("that ran", end.steps == 0);
    within_.report_unmatched("that ran", end.steps == 0);
  }

 private:
  // An initialiser's limit may end the run before any pattern has had its chance.
  static bool has_run(const Ending& end) {
    if (end.cause == std::string_view("budget") && end.steps == 0) return false;
    return end.cause != std::string_view("output-failed") && end.cause != std::string_view("not-started");
  }

  MethodPatterns scope_;
  MethodPatterns within_;
  bool is_cost_;
};

}  // namespace

std::unique_ptr<Analysis> make_numbering(const TraceOptions& wishes) { return std::make_unique<Numbering>(wishes); }

std::string describe_scope(const TraceOptions& wishes) {
  if (wishes.counts_only_dispatches()) return "none";
  std::string text = wishes.is_gated() ? " within" : "";
  for (const std::string& pattern : wishes.is_gated() ? wishes.within : wishes.scope) text += ' ' + pattern;
  if (wishes.measures_costs) text += " codelet.Cost.of";
  return text.empty() ? "app" : text.substr(1);
}

}  // namespace vm
