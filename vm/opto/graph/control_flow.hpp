#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "opto/graph/graph.hpp"

namespace vm::opto {

struct LoopBlocks;

// A part of the control path with no branch or merge inside. A check does not end a block, since its trap never
// comes back.
struct BasicBlock {
  Node* head() const { return nodes.front(); }
  float frequency() const { return head()->frequency; }
  bool dominates(const BasicBlock* other) const {
    return other->tree_begin >= tree_begin && other->tree_begin < tree_end;
  }

  uint32_t index = 0;
  std::vector<Node*> nodes;
  std::vector<BasicBlock*> predecessors;  // In the order of its region's inputs.
  std::vector<BasicBlock*> successors;    // By the index of each projection.
  BasicBlock* dominator = nullptr;
  std::vector<BasicBlock*> dominated;
  uint32_t dominator_depth = 0;
  uint32_t tree_begin = 0;  // The preorder numbers of its subtree in the dominator tree.
  uint32_t tree_end = 1;
  const LoopBlocks* loop = nullptr;  // The innermost.
  uint32_t loop_depth = 0;
};

// A loop's blocks are those from its header's index up to `end`.
struct LoopBlocks {
  bool contains(const BasicBlock* block) const { return block->index >= header->index && block->index < end; }
  BasicBlock* preheader() const { return header->predecessors[LoopNode::entry_index]; }
  BasicBlock* latch() const { return header->predecessors[LoopNode::back_edge_index]; }

  BasicBlock* header;
  uint32_t end;
};

// The control-flow graph of a graph that has just been swept: its basic blocks, dominator tree and loops.
class ControlFlow {
 public:
  explicit ControlFlow(const Graph& graph);
  ControlFlow(const ControlFlow&) = delete;
  ControlFlow& operator=(const ControlFlow&) = delete;

  // Null for a node that is not placed.
  BasicBlock* block_of(const Node* node) const { return node->id < block_of_.size() ? block_of_[node->id] : nullptr; }
  void place(const Node* node, BasicBlock* block);
  // The lowest common ancestor in the dominator tree. If one block is null, it is the other.
  static BasicBlock* common_dominator(BasicBlock* first, BasicBlock* second);

  std::vector<BasicBlock*> blocks;  // In reverse postorder, with each loop contiguous.
  std::deque<LoopBlocks> loops;     // Outer ones first.

 private:
  uint32_t block_starting_at(Node* head);
  std::vector<uint32_t> follow(BasicBlock& block);
  void find_dominators();

  std::deque<BasicBlock> storage_;
  std::vector<BasicBlock*> block_of_;
};

}  // namespace vm::opto
