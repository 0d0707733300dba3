#include <optional>

#include "base/settings/options.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

bool has_loop(const Graph& graph) {
  return std::ranges::any_of(graph.nodes(), [](const Node* node) { return node->op == Op::loop && !node->is_removed; });
}

}  // namespace

void number_values(Graph& /*graph*/, ValueNumbering& values) { values.run(); }

void optimize(Graph& graph, ValueNumbering& values, const std::function<void(const char* pass)>& after_pass) {
  after_pass("parsing");
  // Asked once, so that the clean-up after a loop pass runs even if the last loop has gone.
  std::optional<bool> had_loop;
  for (const Pass& pass : pipeline) {
    if (pass.when != Pass::always && !had_loop.has_value()) had_loop = has_loop(graph);
    if (pass.when != Pass::always && had_loop == false) continue;
    if (pass.when == Pass::with_uncounted_loops && options().schedule.has_clock) continue;
    pass.run(graph, values);
    after_pass(pass.name);
  }
}

}  // namespace vm::opto
