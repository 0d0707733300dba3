#include "opto/method_history.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

void number_values(Graph& /*graph*/, ValueNumbering& values) { values.run(); }

void hoist_where_it_has_not_failed(Graph& graph, ValueNumbering& values) {
  hoist_loop_checks(graph, values, [](const StateNode& header) {
    return !MethodHistory::has_trapped(*header.method, header.bci, TrapReason::hoisted);
  });
}

}  // namespace

void optimize(Graph& graph, ValueNumbering& values, const std::function<void(const char* pass)>& after_pass) {
  const auto run = [&](const char* name, void (*pass)(Graph&, ValueNumbering&)) {
    pass(graph, values);
    after_pass(name);
  };
  after_pass("parsing");
  run("value-numbering", number_values);
  run("memory-splitting", split_memory);
  run("redundant-loads", remove_redundant_loads);
  run("redundant-checks", remove_redundant_checks);
  run("constant-propagation", propagate_constants);
  if (std::ranges::any_of(graph.nodes(), [](const Node* node) { return node->op == Op::loop && !node->is_removed; })) {
    run("loop-invariants", hoist_where_it_has_not_failed);
    run("redundant-checks", remove_redundant_checks);
    run("constant-propagation", propagate_constants);
  }
  run("conditional-moves", make_conditional_moves);
}

}  // namespace vm::opto
