// Chooses the registers that each block starts with, and resolves its incoming edges: moves at the end of each
// predecessor put the values and the phis' inputs there.
#include "opto/allocation/allocator.hpp"
#include "opto/allocation/operands.hpp"
#include "opto/allocation/parallel_moves.hpp"

namespace vm::opto {

// Any call overwrites the Java frame, so the parameters that arrive in it are copied out first.
void Allocator::enter_method() {
  state_ = {};
  for (const Node* node : block_->nodes) {
    if (node->op != Op::parameter) continue;
    const uint32_t slot = node->as<ParameterNode>().slot;
    if (slot >= Registers::arguments) {
      instructions_->push_back(MachineInstruction::move(slot_of(node), {Location::frame_slot, slot}, node->kind()));
      continue;
    }
    if (code_.enters_at_loop)
      instructions_->push_back(
          MachineInstruction::move({Location::reg, slot}, {Location::frame_slot, slot}, node->kind()));
    state_.assign(slot, node, false);
  }
}

// A merge starts with the registers of its most frequent predecessor, so that edge needs the fewest moves.
void Allocator::enter_merge() {
  const BasicBlock& hottest = **std::ranges::max_element(block_->predecessors, {}, &BasicBlock::frequency);
  state_ = exits_[hottest.index];
  for (uint32_t reg = 0; reg < Registers::count; reg++) {
    const Node*& value = state_.values[reg];
    const auto lacks_it = [&](const BasicBlock* other) { return exits_[other->index].values[reg] != value; };
    if (!is_needed(value, position_) ||
        (value->op == Op::constant && std::ranges::any_of(block_->predecessors, lacks_it)))
      value = nullptr;
  }
  place_phis(hottest, value_phis(*block_));
  entries_[block_->index] = state_;
  for (const BasicBlock* predecessor : block_->predecessors) resolve_edge(*predecessor, *block_);
}

// A phi takes its input's register if that is free, or else any free one, or else lives in its spill slot.
void Allocator::place_phis(const BasicBlock& from, std::span<const Node* const> phis) {
  for (const Node* phi : phis) {
    const std::optional<uint32_t> reg = exits_[from.index].find(phi_input(*phi, *block_, from));
    if (reg && state_.values[*reg] == nullptr) state_.assign(*reg, phi, false);
  }
  for (const Node* phi : phis) {
    if (state_.find(phi)) continue;
    if (const std::optional<uint32_t> reg = free_register(phi, 0, 0)) state_.assign(*reg, phi, false);
  }
}

// What to keep in registers across a loop: its phis, and the invariants that it reads most often. A few registers are
// left for the body's temporaries.
std::vector<const Node*> Allocator::values_worth_registers() {
  constexpr uint32_t spare = 2;
  const LoopBlocks& loop = *block_->loop;
  std::vector<const Node*> candidates(value_phis(*block_).begin(), value_phis(*block_).end());
  for (const Node* phi : candidates) values_[phi->id].weight = 2 * block_->frequency() + 1e-6F;
  const size_t phi_count = candidates.size();
  float call_frequency = 0;
  for (const BasicBlock* block : std::span(flow_.blocks).subspan(block_->index, loop.end - block_->index)) {
    for (const Node* node : block->nodes) {
      if (is_like_call(*node)) call_frequency += block->frequency();
      for_each_operand(*node, [&](const Node* value, size_t index) {
        const bool is_wanted =
            value->op == Op::constant ? !back_end_.takes_constant(*node, index) : !loop.contains(flow_.block_of(value));
        float& weight = values_[value->id].weight;
        if (is_like_call(*node) || (weight == 0 && !is_wanted)) return;
        if (weight == 0) candidates.push_back(value);
        weight += block->frequency() + 1e-6F;
      });
    }
  }
  // Each must be reloaded after every call in the loop, so it must be read more often than that.
  const float least_weight = std::max(call_frequency * 1.5F, block_->frequency() / 8);
  std::vector<std::pair<float, const Node*>> ranked;
  for (size_t i = 0; i < candidates.size(); i++) {
    const float weight = std::exchange(values_[candidates[i]->id].weight, 0);
    if (i < phi_count || weight > least_weight)
      ranked.emplace_back(candidates[i]->op == Op::constant ? weight / 2 : weight, candidates[i]);
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<float, const Node*>::first);
  std::array<uint32_t, 2> room{Registers::usable_integers() - spare, Registers::count - Registers::integers - spare};
  std::vector<const Node*> chosen;
  for (const auto& [weight, value] : ranked) {
    uint32_t& left = room[is_floating(value->kind()) ? 1 : 0];
    if (left == 0) continue;
    left--;
    chosen.push_back(value);
  }
  return chosen;
}

// Every invariant is spilled in the preheader, so that evicting one in the loop needs no store.
void Allocator::enter_loop() {
  const BasicBlock& preheader = *block_->loop->preheader();
  std::vector<const Node*> phis;
  std::vector<const Node*> unplaced;
  state_ = {};
  for (const Node* value : values_worth_registers()) {
    if (const std::optional<uint32_t> reg = exits_[preheader.index].find(value)) {
      state_.assign(*reg, value, true);
    } else {
      (value->op == Op::phi && value->control() == block_->head() ? phis : unplaced).push_back(value);
    }
  }
  place_phis(preheader, phis);
  for (const Node* value : unplaced) state_.assign(take_register(value, 0, 0), value, true);
  for (uint32_t reg = 0; reg < Registers::count; reg++) {
    const Node* value = state_.values[reg];
    if (value == nullptr) continue;
    values_[value->id].hint = static_cast<uint8_t>(reg);
    if (!state_.is_saved(reg)) propagate_hint(value->operand(1)->uncast(), reg, 0);
  }
  entries_[block_->index] = state_;
  resolve_edge(preheader, *block_);
}

// Hints the values that a loop phi's next value is computed from, so that the back edge needs no move.
void Allocator::propagate_hint(const Node* value, uint32_t reg, int depth) {
  constexpr int deepest = 4;
  if (value->op == Op::constant || value->op == Op::parameter || liveness_.life_of(value).begin <= position_) return;
  const auto [first, end] = registers_for(value);
  if (reg < first || reg >= end || values_[value->id].hint == reg) return;
  values_[value->id].hint = static_cast<uint8_t>(reg);
  const size_t sources = value->op == Op::phi ? value->operand_count() : value->op >= Op::add ? 1 : 0;
  for (size_t i = 0; i < sources && depth < deepest; i++) propagate_hint(value->operand(i)->uncast(), reg, depth + 1);
}

// The graph has no critical edges, so the moves can go at the end of `from`.
void Allocator::resolve_edge(const BasicBlock& from, const BasicBlock& to) {
  const RegisterState& exit = exits_[from.index];
  const RegisterState& entry = entries_[to.index];
  const auto bring = [&](Location place, const Node* value) {
    moves_.push_back(MachineInstruction::move(place, location_of(value, exit), value->kind()));
  };
  for (const Node* phi : value_phis(to)) bring(location_of(phi, entry), phi_input(*phi, to, from));
  for (uint32_t reg = 0; reg < Registers::count; reg++) {
    const Node* wanted = entry.values[reg];
    if (wanted != nullptr && (wanted->op != Op::phi || wanted->control() != to.head()))
      bring({Location::reg, reg}, wanted);
    const Node* held = exit.values[reg];
    if (held == nullptr || exit.is_saved(reg) ||
        !std::ranges::binary_search(liveness_.live_into(to), held->id, {}, &Node::id))
      continue;
    const std::optional<uint32_t> next = entry.find(held);
    if (!next || entry.is_saved(*next)) bring(slot_of(held), held);
  }
  append_parallel_moves(moves_, code_.blocks[from.index].instructions);
}

}  // namespace vm::opto
