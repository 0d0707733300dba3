#pragma once

#include <span>
#include <vector>

#include "opto/control_flow.hpp"

namespace vm::opto {

// The state that a node may leave for the interpreter with, or null.
inline StateNode* state_of(const Node& node) {
  if (node.op == Op::check) return node.as<TestNode>().trap->state();
  return node.has(OpInfo::stateful) ? node.state() : nullptr;
}

// The values that a scheduled node reads, behind their casts. A phi reads its own on the edges.
template <typename Visit>
void for_each_operand(const Node& node, Visit visit) {
  for (size_t i = 0; i < node.operand_count() && node.op != Op::phi && !node.is_merge(); i++) {
    if (node.operand(i) != nullptr) visit(node.operand(i)->uncast(), i);
  }
}

template <typename Visit>
void for_each_state_value(const Node& node, Visit visit) {
  for (const StateNode* state = state_of(node); state != nullptr; state = state->caller())
    for_each_operand(*state, visit);
}

// The scheduled phis of a block.
std::span<Node* const> value_phis(const BasicBlock& block);
// What a phi of `block` takes from a predecessor.
Node* phi_input(const Node& phi, const BasicBlock& block, const BasicBlock& predecessor);

// Numbers the nodes in the order of their blocks, and finds where each value is needed. A constant is never live.
class Liveness {
 public:
  struct Life {
    uint32_t begin = 0;  // Of the stretch in which its spill slot may be in use.
    uint32_t end = 0;
    std::vector<uint32_t> uses;  // Ascending, by instructions that want it in a register.
  };

  // Throws Refusal if too many values live too long.
  Liveness(const Graph& graph, const ControlFlow& flow);

  uint32_t start_of(size_t block) const { return starts_[block]; }
  // One position after the last node, for the moves on the way out.
  uint32_t end_of(size_t block) const { return starts_[block + 1] - 1; }
  const std::vector<Node*>& live_into(const BasicBlock& block) const { return live_in_[block.index]; }  // But its phis.
  const Life& life_of(const Node* value) const { return lives_[value->id]; }

 private:
  void note_uses(const BasicBlock& block);
  void note_use(const Node* value, const BasicBlock& block, uint32_t position);
  void spread(Node* value);
  void spend();

  const ControlFlow& flow_;
  std::vector<uint32_t> starts_;
  std::vector<std::vector<Node*>> live_in_;
  std::vector<Life> lives_;
  std::vector<std::vector<const BasicBlock*>> using_blocks_;  // By value, without its own.
  size_t work_ = 0;
};

}  // namespace vm::opto
