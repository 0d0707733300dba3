#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "opto/graph/loop_view.hpp"

namespace vm::opto {

// A counted loop whose rounds are one straight line. Only its counter and its checks lead out of it.
struct StraightLoop {
  // Empty unless the loop is such a one, and usually runs many rounds.
  static std::optional<StraightLoop> of(LoopView& loop);

  Counter counter;
  std::vector<Node*> body;  // The fixed nodes after the poll, in order.
};

// A new loop before a straight one, which does several of its rounds at a time for as long as that many are left. It
// then hands its phis to the old loop, which does the rest. So no way out of the old loop has to be copied.
class LeadingLoop {
 public:
  // `allowed`, unless it is null, is an invariant int. If it is 0, the old loop does all the rounds.
  LeadingLoop(LoopView& loop, const StraightLoop& shape, int64_t rounds_at_once, Node* allowed = nullptr);

  // What stands for a node of the old loop in the current round. A floating one is copied when it is first asked for.
  Node* current(Node* node);
  // Copies the body, and starts the next round.
  void copy_round();
  // Starts the next round with these values of the old loop's phis.
  void start_round(const std::vector<Node*>& phi_values);
  void close();

  const std::vector<Node*> old_phis;
  Node* control = nullptr;  // The end of the new loop so far.

 private:
  Node* copy_fixed(Node* node);

  LoopView& loop_;
  const StraightLoop& shape_;
  LoopNode* header_ = nullptr;
  Node* exit_ = nullptr;
  std::vector<Node*> phis_;
  int64_t rounds_copied_ = 0;
  std::unordered_map<const Node*, Node*> copies_;
};

}  // namespace vm::opto
