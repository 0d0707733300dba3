#pragma once

#include <deque>
#include <vector>

#include "opto/graph.hpp"

namespace vm::opto {

struct LoopBlocks;

// A stretch of the chain of control with no branch or merge inside. A check does not end one.
struct BasicBlock {
  Node* head() const { return nodes.front(); }
  float frequency() const { return head()->frequency; }
  bool dominates(const BasicBlock* other) const {
    return other->tree_begin >= tree_begin && other->tree_begin < tree_end;
  }

  uint32_t index = 0;
  std::vector<Node*> nodes;
  std::vector<BasicBlock*> predecessors;  // As its region has them.
  std::vector<BasicBlock*> successors;    // As its projections are numbered.
  BasicBlock* dominator = nullptr;
  std::vector<BasicBlock*> dominated;
  uint32_t dominator_depth = 0;
  uint32_t tree_begin = 0;  // Its stretch of the dominator tree, in preorder.
  uint32_t tree_end = 1;
  const LoopBlocks* loop = nullptr;  // The innermost.
  uint32_t loop_depth = 0;
};

struct LoopBlocks {
  bool contains(const BasicBlock* block) const { return block->index >= header->index && block->index < end; }
  BasicBlock* preheader() const { return header->predecessors[0]; }
  BasicBlock* latch() const { return header->predecessors[1]; }

  BasicBlock* header;
  uint32_t end;
};

// The blocks of a graph that has just been swept, with their dominators and loops.
class ControlFlow {
 public:
  explicit ControlFlow(const Graph& graph);
  ControlFlow(const ControlFlow&) = delete;
  ControlFlow& operator=(const ControlFlow&) = delete;

  // Null for a node that is not placed.
  BasicBlock* block_of(const Node* node) const { return node->id < block_of_.size() ? block_of_[node->id] : nullptr; }
  void place(const Node* node, BasicBlock* block);
  // Either may be null.
  static BasicBlock* common_dominator(BasicBlock* first, BasicBlock* second);

  std::vector<BasicBlock*> blocks;  // Only back edges go backward, and each loop is in one piece.
  std::deque<LoopBlocks> loops;     // Outer ones first.

 private:
  uint32_t block_starting_at(Node* head);
  std::vector<uint32_t> follow(BasicBlock& block);
  void find_dominators();

  std::deque<BasicBlock> storage_;
  std::vector<BasicBlock*> block_of_;
};

}  // namespace vm::opto
