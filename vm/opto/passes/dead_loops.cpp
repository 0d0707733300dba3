// Dead loop deletion. A counted loop that has no effect goes, if all that is used of it afterwards only adds an
// invariant in each round. Each of those values becomes its first value plus the product.
#include <algorithm>
#include <optional>
#include <unordered_set>
#include <vector>

#include "opto/graph/loop_view.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

// The loop's one way out, if that is a counter which is tested first, and the rest only branches and merges.
std::optional<Counter> counter_of_idle_loop(LoopView& loop) {
  Node* test = loop.header->poll()->successor();
  Node* onward = test->op == Op::check ? test : nullptr;
  for (uint32_t index = loop.blocks.header->index; index < loop.blocks.end; index++) {
    const BasicBlock& block = *loop.flow.blocks[index];
    if (block.loop != &loop.blocks) return {};
    for (const Node* node : block.nodes) {
      const bool is_idle = node->is_merge() || node->op == Op::projection || node->op == Op::if_;
      if (!is_idle && node != test && node != loop.header->poll()) return {};
    }
    for (const BasicBlock* successor : block.successors) {
      if (block.nodes.back() == test && test->op == Op::if_ && loop.blocks.contains(successor)) {
        if (onward != nullptr) return {};
        onward = successor->head();
      } else if (block.nodes.back() != test && !loop.blocks.contains(successor)) {
        return {};
      }
    }
  }
  const std::optional<Counter> counter = onward != nullptr ? loop.counter_at(onward) : std::nullopt;
  return counter && loop.never_overflows(*counter) ? counter : std::nullopt;
}

bool is_used_after(LoopView& loop, const Node* phi) {
  std::unordered_set<const Node*> seen{phi};
  for (std::vector<const Node*> unvisited{phi}; !unvisited.empty();) {
    const Node* value = unvisited.back();
    unvisited.pop_back();
    for (const Edge& use : value->uses()) {
      const Node* user = use.user;
      const bool is_pinned = user->has(OpInfo::fixed) || user->op == Op::phi;
      if (user->op == Op::trap || (is_pinned && loop.is_invariant(user))) return true;
      if (!user->has(OpInfo::fixed) && seen.insert(user).second) unvisited.push_back(user);
    }
  }
  return false;
}

bool delete_if_dead(LoopView& loop) {
  const std::optional<Counter> counter = counter_of_idle_loop(loop);
  if (!counter) return false;
  std::vector<Node*> used = phis_of(loop.header);
  std::erase_if(used, [&](const Node* phi) { return phi->is_memory_phi() || !is_used_after(loop, phi); });
  if (!std::ranges::all_of(used, [&](const Node* phi) { return loop.step_of(phi) != nullptr; })) return false;

  ValueNumbering& values = loop.values;
  Node* count = loop.value_of(loop.last_round(*counter).plus(1));
  Node* rounds = values.binary(Op::max, count, values.constant(BasicType::long_, 0));
  loop.raise_loads(rounds);
  std::vector<Node*> last_values;
  for (Node* phi : used) {
    Node* step = loop.step_of(phi);
    loop.raise_loads(step);
    Node* added =
        values.binary(Op::mul, step, phi->kind() == BasicType::int_ ? values.convert(phi->kind(), rounds) : rounds);
    last_values.push_back(
        values.cast(loop.header->entry(), values.binary(Op::add, loop.on_entry(phi), added), phi->type));
  }
  for (size_t i = 0; i < used.size(); i++) loop.graph.replace(used[i], last_values[i]);
  auto& test = loop.header->poll()->successor()->as<TestNode>();
  const bool stays_if_true =
      test.op == Op::check || counter->test->as<ProjectionNode>().index == ProjectionNode::if_true;
  values.settle_test(test, !stays_if_true, test.control());
  return true;
}

}  // namespace

// An outer loop may be dead once its inner ones have gone.
void delete_dead_loops(Graph& graph, ValueNumbering& values) {
  constexpr int deepest_nest = 3;
  bool has_deleted = true;
  for (int depth = 0; depth < deepest_nest && has_deleted; depth++) {
    has_deleted = false;
    const uint32_t size = graph.size();
    ControlFlow flow(graph);
    for (const LoopBlocks& blocks : flow.loops) {
      LoopView loop(graph, values, flow, blocks);
      has_deleted |= delete_if_dead(loop);
    }
    if (has_deleted || graph.size() != size) graph.sweep();
    if (has_deleted) propagate_constants(graph, values);
  }
}

}  // namespace vm::opto
