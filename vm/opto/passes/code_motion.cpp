// Global code motion. A floating node may go in any block on the dominator tree between its earliest block, where its
// inputs are ready, and its latest, which dominates its uses. It takes the latest one of the least loop depth.
//
// A load's latest block is also bounded by the place where it was parsed. Its memory or I/O state is unchanged from
// its definition to that place, so any place between is right, and stores need no anti-dependence edges.
#include "opto/passes/code_motion.hpp"

#include <utility>
#include <vector>

namespace vm::opto {
namespace {

// Nothing can be added after a call that has an exceptional edge.
bool ends_in_call(const BasicBlock* block) {
  return block->nodes.back()->op == Op::call && block->successors.size() > 1;
}

class Scheduler {
 public:
  Scheduler(const Graph& graph, ControlFlow& flow)
      : graph_(graph), flow_(flow), earliest_(graph.size()), is_listed_(graph.size()), floating_(flow.blocks.size()) {}

  void run() {
    for (Node* node : graph_.nodes()) {
      if (node->is_removed || node->has(OpInfo::fixed) || node->op == Op::constant) continue;
      if (node->op == Op::phi || node->op == Op::parameter) flow_.place(node, flow_.block_of(node->control()));
    }
    for (Node* node : graph_.nodes()) {
      if (!node->is_removed && floats(node)) floating_[place(node)->index].push_back(node);
    }
    for (BasicBlock* block : flow_.blocks) put_in_order(*block);
  }

 private:
  static bool floats(const Node* node) {
    return (node->has(OpInfo::pure) && node->op != Op::constant) || node->op == Op::load || node->describes_frame();
  }

  // Schedule early: the deepest block of any input. A load's control bounds only its latest block.
  BasicBlock* earliest(const Node* node) {
    if (node == nullptr || node->op == Op::constant || node->op == Op::virtual_object) return flow_.blocks.front();
    if (!floats(node)) return flow_.block_of(node);
    if (earliest_[node->id] != nullptr) return earliest_[node->id];
    BasicBlock* block = flow_.blocks.front();
    for (size_t i = node->op == Op::load ? Node::control_index + 1 : 0; i < node->input_count(); i++) {
      BasicBlock* other = earliest(node->input(i));
      if (other->dominator_depth > block->dominator_depth) block = other;
    }
    return earliest_[node->id] = block;
  }

  // Schedule late, and then hoist out of loops. A phi uses a value at the end of the matching predecessor.
  BasicBlock* place(Node* node) {
    if (BasicBlock* block = flow_.block_of(node)) return block;
    BasicBlock* best = node->op == Op::load ? flow_.block_of(node->control()) : nullptr;
    for (const Edge& use : node->uses()) {
      BasicBlock* block = place(use.user);
      best = ControlFlow::common_dominator(
          best, use.user->op == Op::phi ? block->predecessors[PhiNode::predecessor_of(use.index())] : block);
    }
    const BasicBlock* limit = node->describes_frame() ? best : earliest(node);
    for (BasicBlock* block = best; block != limit && best->loop_depth != 0;) {
      block = block->dominator;
      if (block->loop_depth < best->loop_depth && block->frequency() <= best->frequency() && !ends_in_call(block))
        best = block;
    }
    flow_.place(node, best);
    return best;
  }

  // Appends a floating node to its block, after its inputs.
  void list(Node* node, BasicBlock& block) {
    if (node == nullptr || !floats(node) || flow_.block_of(node) != &block || is_listed_[node->id]) return;
    is_listed_[node->id] = true;
    list_inputs(node, block);
    if (node->op != Op::cast && node->op != Op::anchor && !node->describes_frame()) block.nodes.push_back(node);
  }

  void list_inputs(const Node* node, BasicBlock& block) {
    for (size_t i = 0; i < node->input_count(); i++) list(node->input(i), block);
    if (node->op == Op::check) list(node->as<TestNode>().trap->state(), block);
  }

  void list_all(std::vector<Node*>& nodes, BasicBlock& block) {
    for (Node* node : nodes) list(node, block);
    nodes.clear();
  }

  // Local scheduling: fixed nodes keep their order, and each floating node comes just before its first use.
  void put_in_order(BasicBlock& block) {
    const std::vector<Node*> chain = std::exchange(block.nodes, {block.head()});
    for (const Edge& use : block.head()->uses()) {
      const bool is_pinned = use.user->op == Op::phi || use.user->op == Op::parameter;
      if (is_pinned && use.user->kind() != BasicType::void_ && use.user->is_used()) block.nodes.push_back(use.user);
    }
    std::vector<Node*> due_loads;  // Parsed by now. They must be listed before the next write.
    for (Node* node : chain) {
      if (node != block.head()) {
        if (node->has(OpInfo::writes)) list_all(due_loads, block);
        if (node == chain.back() && block.successors.size() != 1) list_all(floating_[block.index], block);
        list_inputs(node, block);
        block.nodes.push_back(node);
      }
      for (const Edge& use : node->uses()) {
        if (use.user->op == Op::load && use.index() == Node::control_index) due_loads.push_back(use.user);
      }
    }
    list_all(floating_[block.index], block);
  }

  const Graph& graph_;
  ControlFlow& flow_;
  std::vector<BasicBlock*> earliest_;
  std::vector<bool> is_listed_;
  std::vector<std::vector<Node*>> floating_;  // By block.
};

}  // namespace

void schedule(const Graph& graph, ControlFlow& flow) { Scheduler(graph, flow).run(); }

}  // namespace vm::opto
