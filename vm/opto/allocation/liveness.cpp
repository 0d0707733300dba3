#include "opto/allocation/liveness.hpp"

#include "opto/allocation/operands.hpp"

namespace vm::opto {

Liveness::Liveness(const BackEnd& back_end, const Graph& graph, const ControlFlow& flow)
    : back_end_(back_end),
      flow_(flow),
      starts_{1},
      live_in_(flow.blocks.size()),
      lives_(graph.size()),
      using_blocks_(graph.size()) {
  for (const BasicBlock* block : flow.blocks)
    starts_.push_back(starts_.back() + static_cast<uint32_t>(block->nodes.size()) + 1);
  for (const BasicBlock* block : flow.blocks) note_uses(*block);
  for (Node* value : graph.nodes()) mark_live_in(value);
}

void Liveness::charge_budget() {
  constexpr size_t most_work = 4'000'000;
  if (++work_ > most_work) throw Refusal{"it has too many values alive at once"};
}

void Liveness::note_use(const Node* value, const BasicBlock& block, uint32_t position) {
  charge_budget();
  if (value->op == Op::constant) return;
  lives_[value->id].end = std::max(lives_[value->id].end, position);
  std::vector<const BasicBlock*>& blocks = using_blocks_[value->id];
  if (flow_.block_of(value) != &block && (blocks.empty() || blocks.back() != &block)) blocks.push_back(&block);
}

void Liveness::note_uses(const BasicBlock& block) {
  uint32_t position = start_of(block.index);
  for (const Node* node : block.nodes) {
    Life& life = lives_[node->id];
    if (node->op != Op::parameter && node->op != Op::phi) life.begin = position;
    for_each_operand(*node, [&](const Node* value, size_t index) {
      note_use(value, block, position);
      const bool is_in_place = value->op == Op::constant && back_end_.takes_constant(*node, index);
      if (node->op != Op::keep_alive && !is_in_place) lives_[value->id].uses.push_back(position);
    });
    for_each_state_value(*node, [&](const Node* value, size_t) { note_use(value, block, position); });
    position++;
  }
  for (const BasicBlock* successor : block.successors) {
    for (const Node* phi : value_phis(*successor)) {
      const Node* input = phi_input(*phi, *successor, block);
      note_use(input, block, position);
      if (input->op != Op::constant) lives_[input->id].uses.push_back(position);
      Life& life = lives_[phi->id];
      if (life.begin == 0) life.begin = position;
      life.end = std::max(life.end, position);
    }
  }
}

// The value is live into every block on a path back from a use to its definition.
void Liveness::mark_live_in(Node* value) {
  std::vector<const BasicBlock*>& unvisited = using_blocks_[value->id];
  while (!unvisited.empty()) {
    const BasicBlock* block = unvisited.back();
    unvisited.pop_back();
    std::vector<Node*>& live = live_in_[block->index];
    if (!live.empty() && live.back() == value) continue;
    charge_budget();
    live.push_back(value);
    for (const BasicBlock* predecessor : block->predecessors) {
      lives_[value->id].end = std::max(lives_[value->id].end, end_of(predecessor->index));
      if (predecessor != flow_.block_of(value)) unvisited.push_back(predecessor);
    }
  }
}

}  // namespace vm::opto
