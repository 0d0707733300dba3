#pragma once

#include <cstdint>
#include <vector>

#include "base/settings/options.hpp"
#include "interp/translator/operation.hpp"

// The passes that only a tuned translation has.
namespace vm {

// Whether the block ran often enough to be worth inlining into, and codelets of its own.
inline bool is_hot(const Block& block) { return block.runs >= static_cast<uint32_t>(options().hot_after) / 8; }

// Before the peephole pass.
void inline_calls(Program& program);
// After it. Runs the others, and leaves each operation of the blocks with a Plan.
void tune(Program& program);

// The blocks in the stream's order, and their edges by number.
struct BlockGraph {
  struct Node {
    BlockId id;
    Block& block;
    std::vector<uint32_t> predecessors;
  };

  explicit BlockGraph(Program& translated);

  Block& operator[](BlockId id) const { return program.blocks.at(id); }

  Program& program;
  std::vector<Node> nodes;
};

Plan* new_plan(Program& program);
void remove_null_checks(const BlockGraph& graph);
void pin_locals(const BlockGraph& graph);
void pair_codelets(const BlockGraph& graph);

inline bool starts_with_load_pins(const Block& block) {
  return !block.operations.empty() && block.operations[0].id == Quick::load_pins;
}

// Whether a branch passes over the load_pins at its target. A switch that polls cannot, since one slow path serves all
// its targets.
inline bool skips_load_pins(const Block& from, const Operation& branch, const Block& to) {
  return from.pinned_loop == to.pinned_loop && starts_with_load_pins(to) &&
         !(branch.switch_table && branch.plan->tuning().poll != Poll::never);
}

}  // namespace vm
