#include "opto/graph/frame_states.hpp"

namespace vm::opto {

Node* StateRewriter::rewrite_input(Node* node) {
  if (node == nullptr) return nullptr;
  if (!node->describes_frame()) return value_for_(node);
  if (const auto known = copies_.find(node); known != copies_.end()) return known->second;
  return copies_[node] = graph_.with_inputs(node, [&](Node* input) { return rewrite_input(input); });
}

StateNode& unshared_state_of(Graph& graph, Node& site) {
  if (!site.state()->has_one_use()) site.set_input(Node::state_index, graph.copy(*site.state()));
  return *site.state();
}

uint32_t total_lock_count(const StateNode& state) {
  return state.lock_count + (state.caller() != nullptr ? total_lock_count(*state.caller()) : 0);
}

}  // namespace vm::opto
