#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <span>
#include <vector>

#include "opto/graph/node.hpp"

namespace vm::opto {

// Thrown when the method cannot be compiled. It then stays interpreted.
struct Refusal {
  const char* reason;
};

// A place in the order of effects: the three leading inputs of a node that is put there.
struct Position {
  Node* control;
  Node* io;
  Node* memory;
};

std::vector<Node*> phis_of(const Node* region);

// The sea of nodes: one graph of control, effects and values, in SSA form. It owns the arena that the nodes live in.
class Graph {
 public:
  using Inputs = std::span<Node* const>;

  // With the limit on a frame's slots, this bounds the time and the memory of a compilation.
  static constexpr size_t most_nodes = 80'000;

  Graph();

  RootNode* root() const { return root_; }
  Node* start() const { return start_; }
  // By id, including removed nodes. Making a node invalidates iterators, so a loop that does must copy the vector.
  const std::vector<Node*>& nodes() const { return nodes_; }
  uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }

  // `Derived` must be the subclass of that kind of node, if it has one. Throws Refusal when the graph grows too large.
  template <typename Derived = Node>
  Derived* make(Op op, Inputs inputs, const Type& type = {}) {
    auto* node = new (arena_.allocate(sizeof(Derived), alignof(Derived))) Derived();
    adopt(node, op, inputs, type);
    return node;
  }
  template <typename Derived = Node>
  Derived* make(Op op, std::initializer_list<Node*> inputs, const Type& type = {}) {
    return make<Derived>(op, Inputs(inputs.begin(), inputs.size()), type);
  }
  // A new node with the same attributes and inputs.
  Node* copy(const Node& node);
  // A copy that has `stand_in(input)` for each input. If that changes none, it is the node itself.
  template <typename StandIn>
  Node* with_inputs(Node* node, StandIn stand_in) {
    Node* result = node;
    for (size_t i = 0; i < node->input_count(); i++) {
      Node* input = stand_in(node->input(i));
      if (input == node->input(i)) continue;
      if (result == node) result = copy(*node);
      result->set_input(i, input);
    }
    return result;
  }
  // Copies the items into the arena.
  template <typename T>
  std::span<const T> keep(const std::vector<T>& items) {
    T* copy = static_cast<T*>(arena_.allocate(items.size() * sizeof(T) + 1, alignof(T)));
    return {copy, std::copy(items.begin(), items.end(), copy)};
  }

  Node* make_parameter(uint32_t slot, const Type& type);
  Node* make_projection(Node* branch, uint32_t index, float frequency);
  // Each of these four adds an exit to the root. A trap ends in a halt, and a check has a trap.
  void make_exit(Op op, Position at, Inputs operands = {});
  void make_halt(Position at) { make_exit(Op::halt, at); }
  TrapNode* make_trap(Position at, StateNode* state, TrapReason reason);
  TestNode* make_check(Position at, Test test, Node* left, Node* right, StateNode* state, TrapReason reason);

  void add_input(Node* node, Node* value);
  // Gives the node's uses to another, and removes it.
  void replace(Node* node, Node* replacement);
  void remove(Node* node);
  // Takes an effect off the control path and the thread of memory. `value` gets the uses of its result.
  void splice_out(Node* effect, Node* value = nullptr);
  // Removes a node that has just been made. If it is the newest, its id is used again.
  void discard(Node* node);
  // Takes a check, or a branch and its only reachable projection, off the control path. It must guard no node.
  void bypass(Node* test);
  // Removes a region or a loop that has one predecessor.
  void dissolve(Node* region);
  // Dead code elimination: removes every node that the root does not reach. An infinite loop first gets an exit that is
  // never taken, which keeps it alive.
  void sweep();

 private:
  template <typename Derived>
  Node* copy_as(const Node& node);
  void adopt(Node* node, Op op, Inputs inputs, const Type& type);
  std::span<Edge> new_edges(size_t count);
  void mark_from(Node* node, std::vector<bool>& is_live) const;
  Node* add_false_exit(Node* loop);

  std::pmr::monotonic_buffer_resource arena_{64 * 1024};
  std::vector<Node*> nodes_;
  RootNode* root_;
  Node* start_;
  Node* frame_pointer_;
  Node* return_address_;
};

}  // namespace vm::opto
