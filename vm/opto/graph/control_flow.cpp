#include "opto/graph/control_flow.hpp"

#include <algorithm>
#include <span>

#include "opto/graph/loop_forest.hpp"

namespace vm::opto {

namespace {

// While the dominator tree is being built, and only the depths are known.
BasicBlock* common_ancestor(BasicBlock* first, BasicBlock* second) {
  while (first != nullptr && first != second) {
    BasicBlock*& deeper = first->dominator_depth > second->dominator_depth ? first : second;
    deeper = deeper->dominator;
  }
  return second;
}

}  // namespace

ControlFlow::ControlFlow(const Graph& graph) : block_of_(graph.size()) {
  LoopForest::Successors successors;
  block_starting_at(graph.start());
  while (successors.size() < storage_.size()) successors.push_back(follow(storage_[successors.size()]));

  const LoopForest forest(successors);
  for (const LoopForest::Loop& loop : forest.loops) loops.push_back({&storage_[loop.header], loop.end});
  for (const uint32_t found : forest.order) {
    BasicBlock& block = storage_[found];
    block.index = forest.rank[found];
    blocks.push_back(&block);
    if (const uint32_t loop = forest.loop_of[found]; loop != LoopForest::none) {
      block.loop = &loops[loop];
      block.loop_depth = forest.loops[loop].depth;
    }
    for (const uint32_t successor : successors[found]) block.successors.push_back(&storage_[successor]);
    for (size_t i = 0; found != 0 && i < block.head()->input_count(); i++) {
      block.predecessors.push_back(block_of(block.head()->input(i)));
    }
  }
  find_dominators();
}

void ControlFlow::place(const Node* node, BasicBlock* block) {
  if (node->id >= block_of_.size()) block_of_.resize(node->id + 1);
  block_of_[node->id] = block;
}

uint32_t ControlFlow::block_starting_at(Node* head) {
  if (block_of(head) == nullptr) {
    storage_.emplace_back().index = static_cast<uint32_t>(storage_.size());
    storage_.back().nodes.push_back(head);
    place(head, &storage_.back());
  }
  return block_of(head)->index;
}

// Fills the block, and returns its successors.
std::vector<uint32_t> ControlFlow::follow(BasicBlock& block) {
  for (Node* node = block.head(); !node->is_exit();) {
    Node* next = node->successor();
    if (next->is_merge()) return {block_starting_at(next)};
    if (next->op == Op::projection) {
      std::vector<uint32_t> successors;
      for (const Edge& use : node->uses()) {
        if (use.user->op != Op::projection) continue;
        const size_t index = use.user->as<ProjectionNode>().index;
        successors.resize(std::max(successors.size(), index + 1));
        successors[index] = block_starting_at(use.user);
      }
      return successors;
    }
    block.nodes.push_back(node = next);
    place(node, &block);
    if (node->op == Op::check) place(node->as<TestNode>().trap, &block);
  }
  return {};
}

BasicBlock* ControlFlow::common_dominator(BasicBlock* first, BasicBlock* second) {
  if (first == nullptr || second == nullptr) return first != nullptr ? first : second;
  if (second->dominates(first)) return second;
  while (!first->dominates(second)) first = first->dominator;
  return first;
}

// The graph is reducible, so one pass in reverse postorder that ignores back edges finds the dominators.
void ControlFlow::find_dominators() {
  for (BasicBlock* block : std::span(blocks).subspan(1)) {
    for (BasicBlock* predecessor : block->predecessors) {
      if (predecessor->index < block->index) block->dominator = common_ancestor(block->dominator, predecessor);
    }
    block->dominator_depth = block->dominator->dominator_depth + 1;
    block->dominator->dominated.push_back(block);
  }
  // At first `tree_end` is the size of the block's subtree.
  for (size_t i = blocks.size(); --i != 0;) blocks[i]->dominator->tree_end += blocks[i]->tree_end;
  for (BasicBlock* block : blocks) {
    uint32_t next = block->tree_begin + 1;
    for (BasicBlock* child : block->dominated) {
      child->tree_begin = next;
      next = child->tree_end += next;
    }
  }
}

}  // namespace vm::opto
