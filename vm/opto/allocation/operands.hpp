#pragma once

#include <algorithm>
#include <span>

#include "opto/machine_code.hpp"

// What a scheduled node reads, and where the calling convention wants it.
namespace vm::opto {

inline bool is_tail(const Node& node) { return node.op == Op::tail_call || node.op == Op::tail_jump; }
// Such a node changes every register.
inline bool is_like_call(const Node& node) { return node.op == Op::call || node.op == Op::vector_loop; }
inline bool passes_arguments(const Node& node) { return is_like_call(node) || is_tail(node); }

inline bool needs_no_code(const Node& node) {
  return node.op <= Op::projection || node.op == Op::phi || node.op == Op::parameter || node.op == Op::barrier ||
         node.op == Op::keep_alive || node.op == Op::never_branch;
}

// A tail call's first operand is its target. A C++ callee finds all of its arguments in the Java frame.
inline Location argument_location(const Node& node, size_t operand) {
  if (is_tail(node) && operand == 0) return {Location::reg, Registers::tail_target};
  const auto index = static_cast<uint32_t>(is_tail(node) ? operand - 1 : operand);
  const bool calls_cpp = node.op == Op::vector_loop || (node.op == Op::call && node.as<CallNode>().calls_cpp());
  if (index < Registers::arguments && !calls_cpp) return {Location::reg, index};
  return {Location::frame_slot, index + (node.op == Op::call ? node.state()->advance() : 0)};
}

// The frame state that a node may deoptimise with, or null.
inline StateNode* state_of(const Node& node) {
  if (node.op == Op::check) return node.as<TestNode>().trap->state();
  return node.has(OpInfo::stateful) ? node.state() : nullptr;
}

// Whether the collector can run while the node does. It cannot at a trap, which leaves the frame first.
inline bool is_safepoint(const Node& node) {
  return node.has(OpInfo::stateful) && node.op != Op::trap && node.op != Op::raw_access;
}

// Visits the values that a node reads, without their casts. A phi's inputs are read on the incoming edges instead.
template <typename Visit>
void for_each_operand(const Node& node, Visit visit) {
  for (size_t i = 0; i < node.operand_count() && node.op != Op::phi && !node.is_merge(); i++) {
    if (node.operand(i) != nullptr && node.operand(i)->op != Op::virtual_object) visit(node.operand(i)->uncast(), i);
  }
}

// Visits each frame of a node's state, innermost first, and then each virtual object.
template <typename Visit>
void for_each_state_part(const Node& node, Visit visit) {
  const StateNode* innermost = state_of(node);
  if (innermost == nullptr) return;
  for (const StateNode* state = innermost; state != nullptr; state = state->caller()) visit(*state);
  for (const ObjectStateNode* state = innermost->objects(); state != nullptr; state = state->next()) visit(*state);
}

template <typename Visit>
void for_each_state_value(const Node& node, Visit visit) {
  for_each_state_part(node, [&](const Node& part) { for_each_operand(part, visit); });
}

// The phis of a block that have a value. Those of memory are not scheduled.
inline std::span<Node* const> value_phis(const BasicBlock& block) {
  const auto first = block.nodes.begin() + 1;
  return {first, std::find_if(first, block.nodes.end(), [](const Node* node) { return node->op != Op::phi; })};
}

// What a phi of `block` takes from a predecessor.
inline Node* phi_input(const Node& phi, const BasicBlock& block, const BasicBlock& predecessor) {
  return phi.operand(std::ranges::find(block.predecessors, &predecessor) - block.predecessors.begin())->uncast();
}

}  // namespace vm::opto
