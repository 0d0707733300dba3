// Paths: their operand stacks and frame states, and how they split and merge. Merging builds the phis of SSA form.
#include <algorithm>
#include <utility>

#include "opto/parse/parser.hpp"
#include "runtime/step_clock.hpp"

namespace vm::opto {

Path Parser::take_path() { return std::exchange(path_, {}); }

Node* Parser::pop(BasicType type) {
  Node* value = peek(slots_of(type));
  drop(slots_of(type));
  return value;
}

void Parser::push(Node* value) {
  path_.slots.push_back(value);
  if (slots_of(value->kind()) == 2) path_.slots.push_back(nullptr);
}

void Parser::forget_dead_locals(Path& path, uint32_t bci) const {
  for (uint32_t local = 0; local < scope_->method.code().max_locals; local++) {
    if (!scope_->flow.is_live(bci, local)) path.slots[local] = nullptr;
  }
}

// The state holds values without their casts, so it is valid on every path within the instruction.
StateNode* Parser::capture(Resumption resumption) {
  const uint32_t locals = scope_->method.code().max_locals;
  inputs_ = {scope_->caller_state, nullptr};
  for (uint32_t slot = 0; slot < path_.slots.size(); slot++) {
    const bool is_needed = path_.slots[slot] != nullptr && (slot >= locals || scope_->flow.is_live(scope_->bci, slot));
    inputs_.push_back(is_needed ? path_.slots[slot]->uncast() : nullptr);
  }
  auto* state = graph_.make<StateNode>(Op::state, inputs_);
  state->method = &scope_->method;
  state->bci = static_cast<uint16_t>(scope_->bci);
  state->lock_count = static_cast<uint16_t>(path_.lock_count);
  state->resumption = resumption;
  if (has_clock_) {
    state->java_begin = static_cast<uint16_t>(scope_->java_begin());
    state->java_end = static_cast<uint16_t>(scope_->frame_slots);
    state->run_left = static_cast<uint16_t>(path_.tally.run_left);
    state->uncharged = path_.tally.uncharged;
  }
  return state;
}

StateNode* Parser::state_before() {
  if (state_before_ == nullptr) {
    state_before_ = capture(Resumption::before);
    state_before_->repeated = has_clock_ ? StepClock::charge_for(scope_->is_in_scope) : 0;
  }
  guarantee(state_before_->uncharged == path_.tally.uncharged, "an instruction may trap after it has been charged for");
  return state_before_;
}

Node* Parser::sharpen(Node* value, const Type& type) {
  Node* sharper = values_.cast(path_.control, value, type);
  if (sharper != value) std::ranges::replace(path_.slots, value, sharper);
  return sharper;
}

Path Parser::split(Test test, Node* left, Node* right, float probability) {
  auto* branch = graph_.make<TestNode>(Op::if_, {path_.control, left, right});
  branch->test = test;
  Path other = path_;
  path_.frequency *= probability;
  other.frequency *= 1 - probability;
  path_.control = graph_.make_projection(branch, ProjectionNode::if_true, path_.frequency);
  other.control = graph_.make_projection(branch, ProjectionNode::if_false, other.frequency);
  return other;
}

// Empties the list.
Path Parser::merge(Paths& paths) {
  Path merged;
  if (paths.size() == 1) merged = std::move(paths.front());
  if (paths.size() > 1) {
    even_out_charges(paths);
    merged = {graph_.make(Op::region, {}), paths[0].memory, 0, paths[0].lock_count, paths[0].slots, paths[0].tally};
    for (const Path& path : paths) {
      if (path.lock_count != merged.lock_count) throw Refusal{"its locks are not balanced"};
      graph_.add_input(merged.control, path.control);
      merged.control->frequency = merged.frequency += path.frequency;
    }
    if (std::ranges::any_of(paths, [&](const Path& path) { return path.memory != paths[0].memory; })) {
      merged.memory = graph_.make<PhiNode>(Op::phi, {merged.control});
      for (const Path& path : paths) graph_.add_input(merged.memory, path.memory);
    }
    for (size_t slot = 0; slot < merged.slots.size(); slot++)
      merged.slots[slot] = merge_slot(merged.control, paths, slot);
  }
  paths.clear();
  return merged;
}

Node* Parser::merge_slot(Node* region, const Paths& paths, size_t slot) {
  Node* first = paths[0].slots[slot];
  if (first == nullptr) return nullptr;
  Type type = first->type;
  Node* shared = first;  // If all the paths have casts of one value, the narrowest that they have in common.
  for (const Path& path : paths) {
    Node* value = path.slots[slot];
    if (value == first) continue;
    if (value == nullptr || value->kind() != first->kind()) return nullptr;
    type = meet(type, value->type);
    const auto is_behind = [&](const Node* candidate) {
      const Node* inner = value;
      while (inner != candidate && inner->op == Op::cast) inner = inner->operand(0);
      return inner == candidate;
    };
    while (shared != nullptr && !is_behind(shared)) shared = shared->op == Op::cast ? shared->operand(0) : nullptr;
  }
  if (shared != nullptr) return values_.cast(region, shared, type);
  inputs_.assign(1, region);
  for (const Path& path : paths) inputs_.push_back(path.slots[slot]);
  return graph_.make<PhiNode>(Op::phi, inputs_, type);
}

}  // namespace vm::opto
