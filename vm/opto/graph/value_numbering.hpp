#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include "opto/graph/graph.hpp"

namespace vm::opto {

// Op::min or Op::max, if that is what a choice between two integers comes to.
std::optional<Op> extreme_chosen_by(Condition condition, const Node* left, const Node* right, const Node* if_true,
                                    const Node* if_false);

// Global value numbering. Every pure node is made here: it is constant-folded, simplified by algebra, and replaced by
// an equal node if there is one.
class ValueNumbering {
 public:
  explicit ValueNumbering(Graph& graph) : graph_(graph) {}

  Node* constant(const Type& type);
  Node* constant(BasicType kind, int64_t bits);
  Node* integer(int64_t value) { return constant(BasicType::int_, value); }
  Node* null() { return constant(Type::null()); }
  // For the kinds of node that have no attributes.
  Node* value(Op op, BasicType kind, std::initializer_list<Node*> inputs);
  Node* binary(Op op, Node* left, Node* right) { return value(op, left->kind(), {left, right}); }
  Node* convert(BasicType to, Node* from);
  Node* compare(Node* left, Node* right, int32_t if_unordered);
  Node* select(Condition condition, Node* left, Node* right, Node* if_true, Node* if_false);
  Node* round(RoundNode::Toward toward, Node* value);
  Node* word_at(Node* address, int32_t displacement, BasicType kind);
  // What a load reads after this store to its place.
  Node* value_after(const AccessNode& store);
  // The value `from`, which is known to have the type at every place that `control` dominates.
  Node* cast(Node* control, Node* from, const Type& type);
  // A division or a remainder whose divisor is known not to be zero there.
  Node* division(Op op, Node* control, Node* left, Node* right);
  // For a node that is safe at every place that `control` dominates: sets the guard that restricts it least.
  void pin(Node& node, Node* control);
  // Pins every node that `test` guards to `stand_in`, a control where the test is known to hold.
  void repin(const Node* test, Node* stand_in);
  // Removes a check that always passes, or a branch that always takes the projection `test`.
  void remove_test(Node* test, Node* stand_in);
  // For a check or a branch that always has this outcome, given what is known at `stand_in`. Constant propagation then
  // removes a side that is never taken.
  void settle_test(TestNode& test, bool outcome, Node* stand_in);

  // Simplifies the whole graph to a fixed point, and sweeps it.
  void run();
  // Replaces a value, and simplifies its users.
  void replace(Node* node, Node* replacement);
  // Simplifies the nodes that repin() has changed.
  void drain();

 private:
  // When a node's inputs change, its old entry stays, and the hash keeps that from matching. If it could match by
  // lying on the way, the result would depend on the addresses of nodes, and differ from run to run.
  struct Entry {
    Node* node = nullptr;
    size_t hash = 0;
  };

  Node* simplest(Node* node);
  Node* intern(Node* node);
  Node* find_or_add(Node* node);
  void grow_table();
  void revisit_users(const Node* node);

  // algebra.cpp. Each gives a simpler node of the same value, or null.
  Node* rewrite(Node* node);
  Node* rewrite_with_constant(Node* node, Node* left, int64_t right);
  Node* rewrite_conversion(const Node* node);
  Node* rewrite_rotation(const Node* node);
  Node* divide(Node* dividend, int64_t divisor);

  Graph& graph_;
  std::vector<Entry> table_ = std::vector<Entry>(256);  // With linear probing.
  size_t entries_ = 0;
  std::vector<Node*> worklist_;
};

}  // namespace vm::opto
