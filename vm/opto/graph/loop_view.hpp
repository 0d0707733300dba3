#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "opto/graph/control_flow.hpp"
#include "opto/graph/value_numbering.hpp"

namespace vm::opto {

// A constant plus multiples of some values, in arithmetic that does not overflow.
struct LinearSum {
  static LinearSum of(Node* value);
  LinearSum plus(const LinearSum& other, int64_t factor = 1) const;
  LinearSum plus(int64_t addend) const { return {terms, constant + addend}; }

  std::vector<std::pair<Node*, int64_t>> terms;
  int64_t constant = 0;
};

// An int that is `first` + k * `step` in round k, unless that overflows.
struct Induction {
  LinearSum first;
  int64_t step = 0;
};

// A test that every round passes, of an int that moves by a constant step towards an invariant limit.
struct Counter {
  bool rises() const { return step > 0; }

  Node* test;   // The check, or the projection that stays in the loop.
  Node* value;  // What it tests.
  int64_t step;
  LinearSum first;
  LinearSum farthest;  // The last value that would pass.
};

// What the loop passes ask about one loop.
class LoopView {
 public:
  LoopView(Graph& graph, ValueNumbering& values, ControlFlow& flow, const LoopBlocks& loop)
      : graph(graph), values(values), flow(flow), blocks(loop), header(&loop.header->head()->as<LoopNode>()) {}

  bool is_own_phi(const Node* value) const { return value->op == Op::phi && value->control() == header; }
  bool is_invariant(const Node* node);
  // The value, or the state, before the first round.
  Node* on_entry(Node* value) const { return is_own_phi(value) ? value->as<PhiNode>().entry_value() : value; }
  // For an invariant that is about to be used before the loop. The loads that it needs must move there.
  void raise_loads(Node* value);

  // What each round adds to one of the loop's phis, if that is invariant. Or null.
  Node* step_of(const Node* phi);
  std::optional<Induction> induction_of(Node* value) { return induction_within(value, 6); }
  std::optional<Counter> counter_at(Node* control);
  // The number of the last round, counting from 0. It is negative if there is none.
  LinearSum last_round(const Counter& counter);
  // As a long, before the loop.
  Node* value_of(const LinearSum& sum);
  bool is_always_less(const LinearSum& lower, const LinearSum& higher);
  // The counter does not overflow if the first of these is less than the second.
  static std::pair<LinearSum, LinearSum> overflow_bound(const Counter& counter);
  bool never_overflows(const Counter& counter);

  Graph& graph;
  ValueNumbering& values;
  ControlFlow& flow;
  const LoopBlocks& blocks;
  LoopNode* header;

 private:
  std::optional<Induction> induction_within(Node* value, int depth);

  std::unordered_map<const Node*, bool> invariance_;
  std::unordered_set<const Node*> raised_;
};

}  // namespace vm::opto
