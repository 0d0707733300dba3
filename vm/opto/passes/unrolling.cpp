// Loop unrolling. A small counted loop gets a leading loop that does several rounds between two polls and two tests of
// the counter.
#include <optional>
#include <unordered_set>
#include <vector>

#include "base/settings/techniques.hpp"
#include "opto/graph/leading_loop.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

constexpr size_t largest_unrolled = 64;  // In instructions.
constexpr size_t most_copies = 4;

// About how many instructions a round takes. Nothing if it has one that is too slow to gain, or cannot be copied.
std::optional<size_t> cost_of_round(LoopView& loop, const StraightLoop& shape) {
  std::vector<const Node*> unvisited;
  for (const Node* node : shape.body) {
    const bool is_cheap = node->op == Op::store || node->op == Op::check || node->op == Op::if_ ||
                          node->op == Op::projection || node->op == Op::ordered_load || node->op == Op::raw_access ||
                          node->op == Op::keep_alive;
    if (!is_cheap) return {};
    for (size_t i = 0; i < node->operand_count(); i++) unvisited.push_back(node->operand(i));
  }
  for (const Node* phi : phis_of(loop.header)) unvisited.push_back(phi->as<PhiNode>().back_edge_value());
  std::unordered_set<const Node*> seen;
  size_t cost = shape.body.size();
  while (!unvisited.empty() && cost <= largest_unrolled) {
    const Node* value = unvisited.back();
    unvisited.pop_back();
    if (loop.is_invariant(value) || value->has(OpInfo::fixed) || value->op == Op::phi || !seen.insert(value).second)
      continue;
    if (value->op == Op::div || value->op == Op::rem || value->op == Op::square_root) return {};
    cost += value->op != Op::cast ? 1 : 0;
    for (size_t i = 0; i < value->operand_count(); i++) unvisited.push_back(value->operand(i));
  }
  return cost;
}

void unroll(LoopView& loop) {
  const std::optional<StraightLoop> shape = StraightLoop::of(loop);
  const std::optional<size_t> cost = shape ? cost_of_round(loop, *shape) : std::nullopt;
  if (!cost || 2 * *cost > largest_unrolled) return;
  const uint32_t copies = most_copies * *cost <= largest_unrolled ? most_copies : 2;
  LeadingLoop leader(loop, *shape, copies);
  for (uint32_t round = 0; round < copies; round++) leader.copy_round();
  leader.close();
  if (loop.never_overflows(shape->counter)) loop.header->most_rounds = copies;
}

}  // namespace

void unroll_loops(Graph& graph, ValueNumbering& values) {
  if (!uses(Technique::unrolling)) return;
  const size_t most_nodes = std::min<size_t>(2 * graph.size() + 1000, Graph::most_nodes / 2);
  const uint32_t size = graph.size();
  ControlFlow flow(graph);
  for (const LoopBlocks& blocks : flow.loops) {
    LoopView loop(graph, values, flow, blocks);
    if (graph.size() < most_nodes) unroll(loop);
  }
  if (graph.size() != size) values.run();
}

}  // namespace vm::opto
