// Poll removal. An innermost loop that is known to end soon needs no safepoint poll, since the loop around it, or the
// next call, has one.
#include <optional>

#include "opto/graph/loop_view.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

constexpr int64_t most_unpolled_rounds = 4096;

bool ends_soon(LoopView& loop) {
  bool is_bounded = loop.header->most_rounds != 0;
  for (uint32_t index = loop.blocks.header->index; index < loop.blocks.end; index++) {
    const BasicBlock& block = *loop.flow.blocks[index];
    if (block.loop != &loop.blocks) return false;
    for (Node* node : block.nodes) {
      // One round of these may take long by itself.
      if (node->op == Op::call || node->op == Op::vector_loop) return false;
      const std::optional<Counter> counter = is_bounded ? std::nullopt : loop.counter_at(node);
      is_bounded |= counter && loop.never_overflows(*counter) &&
                    loop.is_always_less(loop.last_round(*counter), {{}, most_unpolled_rounds});
    }
  }
  return is_bounded;
}

}  // namespace

void remove_polls(Graph& graph, ValueNumbering& values) {
  ControlFlow flow(graph);
  for (const LoopBlocks& blocks : flow.loops) {
    LoopView loop(graph, values, flow, blocks);
    if (!ends_soon(loop)) continue;
    graph.replace(loop.header->poll(), loop.header);
    loop.header->most_rounds = most_unpolled_rounds;
  }
  graph.sweep();
}

}  // namespace vm::opto
