#include "opto/allocation/allocator.hpp"

#include "opto/allocation/allocation.hpp"
#include "opto/allocation/operands.hpp"
#include "opto/allocation/parallel_moves.hpp"
#include "opto/compiler.hpp"

namespace vm::opto {

void allocate_registers(const ControlFlow& flow, MachineCode& code) { Allocator(flow, code).run(); }

Allocator::Allocator(const ControlFlow& flow, MachineCode& code)
    : back_end_(Compiler::get().back_end()),
      flow_(flow),
      code_(code),
      liveness_(back_end_, code.graph, flow),
      values_(code.graph.size()),
      entries_(flow.blocks.size()),
      exits_(flow.blocks.size()) {}

std::pair<uint32_t, uint32_t> Allocator::registers_for(const Node* value) {
  return is_floating(value->kind()) ? std::pair(Registers::integers, Registers::count)
                                    : std::pair(0U, Registers::usable_integers());
}

void Allocator::run() {
  code_.blocks.resize(flow_.blocks.size());
  for (const BasicBlock* block : flow_.blocks) {
    block_ = block;
    allocate_block();
  }
  code_.spill_slots = static_cast<uint32_t>(slot_ends_.size());
  for (SiteScope& scope : code_.sites.scopes) scope.frame_slots = static_cast<uint16_t>(code_.frame_slots());
}

void Allocator::allocate_block() {
  instructions_ = &code_.blocks[block_->index].instructions;
  instructions_->reserve(block_->nodes.size() + 2);
  position_ = liveness_.start_of(block_->index);
  find_last_uses();
  switch (block_->head()->op) {
    case Op::start: enter_method(); break;
    case Op::region: enter_merge(); break;
    case Op::loop: enter_loop(); break;
    default: state_ = exits_[block_->predecessors[0]->index];
  }
  references_.clear();
  for (const Node* value : liveness_.live_into(*block_)) {
    if (value->type.is_reference()) references_.push_back(value);
  }
  for (const Node*& value : state_.values) {
    if (!is_needed(value, position_)) value = nullptr;
  }
  for (const Node* node : block_->nodes) {
    if (passes_arguments(*node)) {
      allocate_call(*node);
    } else if (!needs_no_code(*node)) {
      allocate(*node);
    }
    if (node->type.is_reference()) references_.push_back(node);
    position_++;
  }
  exits_[block_->index] = state_;
  for (const BasicBlock* successor : block_->successors) {
    code_.blocks[block_->index].successors.push_back(successor->index);
    if (successor->index <= block_->index) resolve_edge(*block_, *successor);
  }
}

// Also hints each argument of a call with the register that the call wants it in.
void Allocator::find_last_uses() {
  uint32_t position = position_;
  const auto use = [&](const Node* value, size_t /*index*/ = 0) { values_[value->id].last_use = position; };
  for (const Node* node : block_->nodes) {
    for_each_operand(*node, [&](const Node* value, size_t index) {
      use(value);
      if (node->op != Op::call || is_floating(value->kind()) || values_[value->id].hint != no_register) return;
      const Location wanted = argument_location(*node, index);
      if (wanted.kind == Location::reg) values_[value->id].hint = static_cast<uint8_t>(wanted.index);
    });
    for_each_state_value(*node, use);
    position++;
  }
  for (const BasicBlock* successor : block_->successors) {
    for (const Node* value : liveness_.live_into(*successor)) use(value);
    for (const Node* phi : value_phis(*successor)) use(phi_input(*phi, *successor, *block_));
  }
}

bool Allocator::is_needed(const Node* value, uint32_t from) const {
  if (value == nullptr) return false;
  return value->op == Op::constant ? distance_to_use(value) != never : values_[value->id].last_use >= from;
}

// The next-use distance. A use in the current loop's next iteration counts as nearer than any use after the loop.
uint32_t Allocator::distance_to_use(const Node* value) const {
  constexpr uint32_t after_loop = 1 << 20;
  const std::vector<uint32_t>& uses = liveness_.life_of(value).uses;
  const auto next = std::ranges::lower_bound(uses, position_);
  const uint32_t distance = next != uses.end() ? *next - position_ : never;
  if (block_->loop == nullptr) return distance;
  const uint32_t start = liveness_.start_of(block_->loop->header->index);
  const uint32_t end = liveness_.start_of(block_->loop->end);
  if (next != uses.end() && *next < end) return distance;
  const auto first = std::ranges::lower_bound(uses, start);
  if (first != next && liveness_.life_of(value).begin < start) return end - position_ + *first - start;
  return distance != never ? distance + after_loop : never;
}

// Tries the hint, then searches from the highest register down, since the lowest carry arguments.
std::optional<uint32_t> Allocator::free_register(const Node* value, uint32_t from, uint32_t taken) const {
  const auto is_free = [&](uint32_t reg) { return (taken >> reg & 1) == 0 && !is_needed(state_.values[reg], from); };
  if (const uint32_t hint = values_[value->id].hint; hint != no_register && is_free(hint)) return hint;
  const auto [first, end] = registers_for(value);
  for (uint32_t reg = end; reg-- != first;) {
    if (is_free(reg)) return reg;
  }
  return {};
}

// If none is free, evicts the value whose next use is farthest. One that needs no store counts as twice as far.
uint32_t Allocator::take_register(const Node* value, uint32_t from, uint32_t taken) {
  if (const std::optional<uint32_t> reg = free_register(value, from, taken)) return *reg;
  const auto [first, end] = registers_for(value);
  uint32_t victim = end;
  uint64_t farthest = 0;
  for (uint32_t reg = first; reg < end; reg++) {
    if ((taken >> reg & 1) != 0) continue;
    const uint64_t distance = (uint64_t{distance_to_use(state_.values[reg])} + 1) * (state_.is_saved(reg) ? 2 : 1);
    if (distance > farthest) std::tie(victim, farthest) = std::pair(reg, distance);
  }
  spill(victim);
  state_.values[victim] = nullptr;
  return victim;
}

void Allocator::spill(uint32_t reg) {
  const Node* value = state_.values[reg];
  if (!state_.is_saved(reg))
    instructions_->push_back(MachineInstruction::move(slot_of(value), {Location::reg, reg}, value->kind()));
  state_.assign(reg, value, true);
}

Location Allocator::slot_of(const Node* value) {
  uint32_t& slot = values_[value->id].slot;
  if (slot == no_slot) {
    const Liveness::Life& life = liveness_.life_of(value);
    slot = static_cast<uint32_t>(std::ranges::find_if(slot_ends_, [&](uint32_t end) { return end < life.begin; }) -
                                 slot_ends_.begin());
    if (slot == ValuePlace::most_slots) throw Refusal{"its compiled frame is too large"};
    if (slot == slot_ends_.size()) slot_ends_.emplace_back();
    slot_ends_[slot] = life.end;
  }
  return {Location::slot, slot};
}

Location Allocator::location_of(const Node* value, const RegisterState& state) {
  if (const std::optional<uint32_t> reg = state.find(value)) return {Location::reg, *reg};
  return value->op == Op::constant ? Location{Location::constant, value->id} : slot_of(value);
}

Location Allocator::operand_for(const Node& node, const Node* value, size_t index, uint32_t& taken) {
  if (value->op == Op::constant && back_end_.takes_constant(node, index)) return {Location::constant, value->id};
  const Location from = location_of(value, state_);
  if (from.kind == Location::reg) return from;
  if (from.kind == Location::slot && back_end_.takes_slot(node, index) &&
      (liveness_.life_of(value).uses.back() == position_ || !free_register(value, position_, taken))) {
    return from;
  }
  const uint32_t reg = take_register(value, position_, taken);
  taken |= 1U << reg;
  instructions_->push_back(MachineInstruction::move({Location::reg, reg}, from, value->kind()));
  state_.assign(reg, value, true);
  return {Location::reg, reg};
}

// Reusing the register of an operand that dies here saves a two-address instruction a move. A free hint comes first.
Location Allocator::result_for(const Node& node, const MachineInstruction& instruction) {
  const uint32_t from = node.has(OpInfo::stateful) ? position_ : position_ + 1;
  const auto is_free = [&](uint32_t reg) { return !is_needed(state_.values[reg], from); };
  const uint32_t hint = values_[node.id].hint;
  const auto [first, end] = registers_for(&node);
  for (size_t i = 0; i < (node.has(OpInfo::commutes) ? 2 : 1) && (hint == no_register || !is_free(hint)); i++) {
    const Location operand = instruction.operands[i];
    if (operand.kind == Location::reg && operand.index >= first && operand.index < end && is_free(operand.index))
      return operand;
  }
  position_++;
  const uint32_t reg = take_register(&node, from, 0);
  position_--;
  state_.values[reg] = nullptr;
  return {Location::reg, reg};
}

void Allocator::allocate(const Node& node) {
  MachineInstruction instruction{&node};
  uint32_t taken = 0;
  for_each_operand(node, [&](const Node* value, size_t) {
    if (const std::optional<uint32_t> reg = state_.find(value)) taken |= 1U << *reg;
  });
  for_each_operand(node, [&](const Node* value, size_t index) {
    instruction.operands[index] = operand_for(node, value, index, taken);
  });
  if (node.kind() != BasicType::void_) instruction.result = result_for(node, instruction);
  if (state_of(node) != nullptr) instruction.site = describe_site(node);
  if (instruction.result.kind == Location::reg) state_.assign(instruction.result.index, &node, false);
  instructions_->push_back(instruction);
}

// All registers are caller-saved, so every value that outlives the call is spilled.
void Allocator::allocate_call(const Node& node) {
  const auto keep = [&](const Node* value, size_t /*index*/ = 0) {
    if (const std::optional<uint32_t> reg = state_.find(value)) spill(*reg);
  };
  for_each_state_value(node, keep);
  for (const Node* value : state_.values) {
    if (is_needed(value, position_ + 1)) keep(value);
  }
  for_each_operand(node, [&](const Node* value, size_t index) {
    moves_.push_back(
        MachineInstruction::move(argument_location(node, index), location_of(value, state_), value->kind()));
  });
  append_parallel_moves(moves_, *instructions_);
  state_ = {};
  MachineInstruction instruction{&node};
  if (node.op == Op::call) instruction.site = describe_site(node);
  if (node.kind() != BasicType::void_ && is_needed(&node, position_ + 1)) {
    instruction.result = {Location::reg, take_register(&node, position_, 0)};
    state_.assign(instruction.result.index, &node, false);
  }
  instructions_->push_back(instruction);
}

}  // namespace vm::opto
