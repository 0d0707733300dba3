// The invariants of a graph, for --check-graphs and the tests.
#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/format.hpp"
#include "opto/graph/control_flow.hpp"
#include "opto/graph/guards.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

const char* edge_fault(const Node& node) {
  for (size_t i = 0; i < node.input_count(); i++) {
    const bool is_required =
        node.op == Op::phi || node.is_merge() || (node.has(OpInfo::fixed) && i < node.info().first_operand);
    if (node.input(i) == nullptr ? is_required : node.input(i)->is_removed) return "an input is missing";
  }
  for (const Edge& use : node.uses()) {
    if (use.user->is_removed || use.user->input(use.index()) != &node) return "a use has no matching input";
  }
  return node.is_used() || node.op == Op::parameter ? nullptr : "the root does not reach it";
}

bool describes_its_objects(const StateNode& innermost) {
  std::vector<const Node*> described;
  std::vector<const Node*> holders;
  for (const StateNode* state = &innermost; state != nullptr; state = state->caller()) holders.push_back(state);
  for (const ObjectStateNode* state = innermost.objects(); state != nullptr; state = state->next()) {
    described.push_back(state->object());
    holders.push_back(state);
  }
  return std::ranges::all_of(holders, [&](const Node* holder) {
    for (size_t i = 0; i < holder->operand_count(); i++) {
      const Node* value = holder->operand(i);
      if (value != nullptr && value->op == Op::virtual_object && std::ranges::count(described, value) != 1)
        return false;
    }
    return true;
  });
}

const char* shape_fault(const Graph& graph, const Node& node) {
  if (node.op == Op::root) {
    for (size_t i = 1; i < node.input_count(); i++) {
      if (!node.input(i)->is_exit()) return "an input is no way out";
    }
    return node.input(0) == &node ? nullptr : "its first input is not itself";
  }
  if (node.is_exit() && (*node.uses()).user != graph.root()) return "it is no input of the root";
  if (node.op == Op::halt && node.input_count() != 5) return "it does not have five inputs";
  if (node.has(OpInfo::fixed) && !node.is_exit() && node.successor() == nullptr) return "control ends in it";
  if (node.op == Op::trap && node.successor()->op != Op::halt) return "no halt follows it";
  if (node.op == Op::loop &&
      (node.input_count() != 2 || (node.as<LoopNode>().poll() == nullptr && node.as<LoopNode>().most_rounds == 0)))
    return "it lacks its back edge or its poll";
  if (node.has(OpInfo::stateful) && node.state()->op != Op::state) return "it has no state";
  if (node.has(OpInfo::stateful) && !describes_its_objects(*node.state()))
    return "its state does not describe a virtual object";
  for (size_t i = 0; i < node.input_count() && !node.describes_frame(); i++) {
    if (node.input(i) != nullptr && node.input(i)->op == Op::virtual_object)
      return "it uses an object that is never made";
  }
  if ((node.op == Op::if_ || node.op == Op::check) && !node.as<TestNode>().test.is_type_test &&
      node.left()->kind() != node.right()->kind()) {
    return "it compares values of two kinds";
  }
  if (node.op != Op::phi) return nullptr;
  if (!node.control()->is_merge() || node.operand_count() != node.control()->input_count())
    return "it does not match its region";
  for (size_t i = 0; i < node.operand_count() && node.kind() != BasicType::void_; i++) {
    if (node.operand(i)->kind() != node.kind()) return "it merges values of two kinds";
  }
  return nullptr;
}

// Code motion may put a node anywhere that its inputs allow, so they must keep it after the test that makes it safe.
const char* safety_fault(const Node& node) {
  const bool reads_object = node.op == Op::load || node.op == Op::class_of || node.op == Op::length_of;
  if (reads_object && node.operand(0)->type.may_be_null) return "its object may be null";
  if (node.op == Op::anchor && !node.control()->has(OpInfo::fixed)) return "it hangs on no control";
  const std::optional<size_t> index = guard_index_of(node);
  if (!index) return nullptr;
  const Node* guard = node.input(*index);
  return (guard != nullptr && guard->op == Op::anchor) || is_safe_after(guard, node)
             ? nullptr
             : "its guard does not make it safe";
}

// The SSA property: every value can be computed at a place that dominates each of its uses.
class DominanceCheck {
 public:
  explicit DominanceCheck(const Graph& graph) : flow_(graph) {}

  const char* fault(const Node& node) {
    if (node.op == Op::root || node.op == Op::start || node.is_merge() || node.op == Op::halt) return nullptr;
    const BasicBlock* block = earliest(&node);
    if (block == nullptr) return "the start does not reach it";
    for (size_t i = 0; i < node.input_count(); i++) {
      const BasicBlock* use = node.op == Op::phi && i != 0 ? block->predecessors[PhiNode::predecessor_of(i)] : block;
      const BasicBlock* definition = node.input(i) != nullptr ? earliest(node.input(i)) : use;
      if (definition == nullptr || !definition->dominates(use)) return "an input does not dominate it";
    }
    return nullptr;
  }

 private:
  BasicBlock* earliest(const Node* node) {
    if (node->has(OpInfo::fixed) || flow_.block_of(node) != nullptr) return flow_.block_of(node);
    BasicBlock* block = flow_.blocks.front();
    for (size_t i = 0; i < (node->op == Op::phi ? 1 : node->input_count()); i++) {
      BasicBlock* other = node->input(i) != nullptr ? earliest(node->input(i)) : nullptr;
      if (other != nullptr && other->dominator_depth > block->dominator_depth) block = other;
    }
    flow_.place(node, block);
    return block;
  }

  ControlFlow flow_;
};

// Whether the I/O state orders the effects. It finds the latest visible effect at each place from the control path
// alone, and compares that with what the inputs of effects, loads and phis say.
class EffectOrderCheck {
 public:
  explicit EffectOrderCheck(const Graph& graph) : latest_(graph.size()) {
    const ControlFlow flow(graph);
    for (const BasicBlock* block : flow.blocks) {
      const Node* latest = latest_on_entry(flow, *block);
      for (const Node* node : block->nodes) {
        if (node->is_visible_effect()) latest = node;
        latest_[node->id] = latest;
        if (node->op == Op::check) latest_[node->as<TestNode>().trap->id] = latest;
      }
    }
  }

  const char* fault(const Node& node) const {
    if (node.has(OpInfo::ordered) && !is_current(node.io(), node.control()))
      return "its I/O state is not the latest visible effect";
    if (node.op == Op::load && !is_current(node.memory(), node.control())) return "it crosses a visible effect";
    for (size_t i = 0; node.is_memory_phi() && i < node.operand_count(); i++) {
      if (!is_current(node.operand(i), node.control()->input(i))) return "it loses a visible effect";
    }
    return nullptr;
  }

 private:
  // Where the answer depends on the path taken, it is the merge.
  const Node* latest_on_entry(const ControlFlow& flow, const BasicBlock& block) const {
    const Node* head = block.head();
    if (head->op == Op::loop) {
      for (uint32_t index = block.index; index < block.loop->end; index++) {
        if (std::ranges::any_of(flow.blocks[index]->nodes, &Node::is_visible_effect)) return head;
      }
    }
    for (size_t i = 1; head->op == Op::region && i < head->input_count(); i++) {
      if (latest_[head->input(i)->id] != latest_[head->input(0)->id]) return head;
    }
    return latest_[head->input(0)->id];
  }

  // Whether no visible effect comes between a memory or I/O state and a place on the control path.
  bool is_current(const Node* state, const Node* control) const {
    return latest_[(state->op == Op::phi ? state->control() : state)->id] == latest_[control->id];
  }

  std::vector<const Node*> latest_;  // By the id of a fixed node, just after it.
};

std::string first_fault(const Graph& graph, const std::function<const char*(const Node&)>& check) {
  for (const Node* node : graph.nodes()) {
    if (const char* fault = node->is_removed ? nullptr : check(*node))
      return format("{} {}: {}", node->info().name, node->id, fault);
  }
  return {};
}

}  // namespace

// Each check assumes that the ones before it have passed.
std::string find_fault(const Graph& graph) {
  std::string fault = first_fault(graph, edge_fault);
  if (fault.empty()) fault = first_fault(graph, [&](const Node& node) { return shape_fault(graph, node); });
  if (fault.empty()) fault = first_fault(graph, safety_fault);
  if (!fault.empty()) return fault;
  DominanceCheck dominance(graph);
  fault = first_fault(graph, [&](const Node& node) { return dominance.fault(node); });
  if (!fault.empty()) return fault;
  const EffectOrderCheck order(graph);
  return first_fault(graph, [&](const Node& node) { return order.fault(node); });
}

}  // namespace vm::opto
