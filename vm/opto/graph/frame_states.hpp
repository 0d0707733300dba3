#pragma once

#include <functional>
#include <unordered_map>

#include "opto/graph/graph.hpp"

// Editing frame states. Several nodes may share a state, or its callers' states, so an edit works on a copy.
namespace vm::opto {

// Copies frame states, with their callers and their objects, and puts other values in them. A part in which nothing
// changes stays shared.
class StateRewriter {
 public:
  StateRewriter(Graph& graph, std::function<Node*(Node*)> value_for)
      : graph_(graph), value_for_(std::move(value_for)) {}

  StateNode* rewrite(StateNode* state) { return static_cast<StateNode*>(rewrite_input(state)); }

 private:
  Node* rewrite_input(Node* node);

  Graph& graph_;
  std::function<Node*(Node*)> value_for_;
  std::unordered_map<const Node*, Node*> copies_;
};

// The state of a stateful node, which is first copied if anything else uses it.
StateNode& unshared_state_of(Graph& graph, Node& site);

// The locks that the state's frame and those of its callers hold.
uint32_t total_lock_count(const StateNode& state);

}  // namespace vm::opto
