#pragma once

#include <vector>

#include "opto/back_end.hpp"
#include "opto/graph/control_flow.hpp"

namespace vm::opto {

// Gives each node a position, in the order of the blocks, and finds each value's live interval and uses. A constant is
// never live: it is rematerialised where it is needed.
class Liveness {
 public:
  struct Life {
    // The live interval, without holes. The value's spill slot is reserved for all of it.
    uint32_t begin = 0;
    uint32_t end = 0;
    std::vector<uint32_t> uses;  // The positions that want it in a register, ascending.
  };

  // Throws Refusal if too many values live too long.
  Liveness(const BackEnd& back_end, const Graph& graph, const ControlFlow& flow);

  uint32_t start_of(size_t block) const { return starts_[block]; }
  // One position after the last node, for the moves on the way out.
  uint32_t end_of(size_t block) const { return starts_[block + 1] - 1; }
  // Sorted by id, and without the block's own phis.
  const std::vector<Node*>& live_into(const BasicBlock& block) const { return live_in_[block.index]; }
  const Life& life_of(const Node* value) const { return lives_[value->id]; }

 private:
  void note_uses(const BasicBlock& block);
  void note_use(const Node* value, const BasicBlock& block, uint32_t position);
  void mark_live_in(Node* value);
  void charge_budget();

  const BackEnd& back_end_;
  const ControlFlow& flow_;
  std::vector<uint32_t> starts_;
  std::vector<std::vector<Node*>> live_in_;
  std::vector<Life> lives_;
  std::vector<std::vector<const BasicBlock*>> using_blocks_;  // By value, without the block that defines it.
  size_t work_ = 0;
};

}  // namespace vm::opto
