#pragma once

#include <vector>

#include "opto/graph.hpp"

namespace vm::opto {

// Makes pure nodes, and keeps each as simple as it can be and the only one of its kind.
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
  Node* word_at(Node* address, int32_t displacement, BasicType kind);
  // What a load reads after this store to its place.
  Node* value_after(const AccessNode& store);
  // `from`, known to have the type wherever `control` dominates.
  Node* cast(Node* control, Node* from, const Type& type);
  // A division or a remainder whose divisor is not zero wherever `control` dominates.
  Node* division(Op op, Node* control, Node* left, Node* right);
  // Gives the loosest guard that will do to a node that is safe wherever `control` dominates.
  void pin(Node& node, Node* control);
  // Pins all that a test guards to the control that stands in for it.
  void repin(const Node* test, Node* stand_in);
  // Removes a check that always passes, or a branch that always takes the projection `test`.
  void remove_test(Node* test, Node* stand_in);

  // Goes over the whole graph, until nothing changes.
  void run();
  // Replaces a value, and simplifies its users.
  void replace(Node* node, Node* replacement);
  // Simplifies the nodes that have been pinned anew.
  void drain();

 private:
  Node* simplest(Node* node);
  Node* intern(Node* node);
  Node* find_or_add(Node* node);
  void revisit_users(const Node* node);

  // algebra.cpp. Each gives a simpler node of the same value, or null.
  Node* rewrite(Node* node);
  Node* rewrite_with_constant(Node* node, Node* left, int64_t right);
  Node* rewrite_conversion(const Node* node);
  Node* rewrite_rotation(const Node* node);
  Node* divide(Node* dividend, int64_t divisor);

  Graph& graph_;
  // Open-addressed. An entry goes stale when its node's inputs change, and is then passed over.
  std::vector<Node*> table_ = std::vector<Node*>(256);
  size_t entries_ = 0;
  std::vector<Node*> worklist_;
};

}  // namespace vm::opto
