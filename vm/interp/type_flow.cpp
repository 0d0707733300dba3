#include "interp/type_flow.hpp"

#include <array>

#include <iterator>
#include "base/fatal.hpp"
#include "bytecode/stack_effect.hpp"

namespace vm {

void TypeFlow::State::push(BasicType type) {
  switch (stack_type_of(type)) {
    case BasicType::void_: return;
    case BasicType::int_: return push(SlotType::int_);
    case BasicType::float_: return push(SlotType::float_);
    case BasicType::long_: push(SlotType::long_); return push(SlotType::unusable);
    case BasicType::double_: push(SlotType::double_); return push(SlotType::unusable);
    default: push(SlotType::reference);
  }
}

void TypeFlow::State::drop(uint32_t slots) {
  for (; slots > 0; slots--) stack.set(--depth, SlotType::unusable);
}

void TypeFlow::State::store(uint32_t local, uint32_t slots) {
  if (local > 0 && (locals[local - 1] == SlotType::long_ || locals[local - 1] == SlotType::double_)) {
    locals.set(local - 1, SlotType::unusable);
  }
  for (uint32_t i = 0; i < slots; i++) locals.set(local + i, stack[depth - slots + i]);
  drop(slots);
}

void TypeFlow::State::shuffle(const BytecodeInfo& row) {
  std::array<SlotType, 4> popped{};
  for (uint32_t i = 0; i < row.popped_slots; i++) popped[i] = stack[depth - row.popped_slots + i];
  drop(row.popped_slots);
  for (uint32_t i = 0; i < row.pushed_slots; i++) push(popped[row.shuffle_source(i)]);
}

TypeFlow::TypeFlow(const Method& method) : method_(method), code_(method.code()), graph_(code_), subroutines_(graph_) {
  State state(budget());
  if (!method.flags().is_static()) state.push(BasicType::reference);
  method.signature().for_each_parameter([&](std::string_view parameter) { state.push(basic_type_of(parameter[0])); });
  state.store(0, state.depth);
  merge({}, state);
  // Sweeps in the order of the code, so that a loop's head waits for all its back edges.
  for (Place place{}; !changed_.empty();) {
    const auto next = changed_.upper_bound(place);
    place = changed_.extract(next != changed_.end() ? next : changed_.begin()).value();
    flow_through(place);
  }
}

void TypeFlow::spend(uint64_t units) {
  if (graph_.is_intricate()) budget_.spend(units);
}

// The translator starts a block with an entry for each stack slot. A method's own code has a limited size, so only the
// copies of subroutines pay by the byte.
uint64_t TypeFlow::cost_of_translating(Place start, uint32_t depth) const {
  constexpr uint64_t cost_of_a_copied_byte = 256;
  const uint32_t bytes = start.copy != 0 ? graph_.block_at(start.bci).end - start.bci : 1;
  return 4 * depth + cost_of_a_copied_byte * bytes;
}

void TypeFlow::merge(Place place, const State& state) {
  const auto [entry, is_new] = at_block_start_.try_emplace(place, state);
  State& known = entry->second;
  if (is_new) {
    spend(known.locals.bytes_of_a_copy() + known.stack.bytes_of_a_copy() + cost_of_translating(place, known.depth));
  } else {
    const auto join = [](SlotType /*one*/, SlotType /*other*/) { return SlotType::unusable; };
    const bool have_locals_changed = known.locals.merge(state.locals, join);
    if (!known.stack.merge(state.stack, join) && !have_locals_changed) return;
  }
  changed_.insert(place);
}

void TypeFlow::flow_to(uint16_t copy, uint32_t bci, const State& state) {
  spend(64 + 32 * subroutines_.depth_of(copy));
  merge(subroutines_.place_of(copy, bci), state);
}

void TypeFlow::flow_to_handlers(Place start, const State& state) {
  State caught(nullptr);
  caught.locals = state.locals;
  caught.stack.charge_to(budget());
  caught.push(BasicType::reference);
  const auto flow_to_handler = [&](ExceptionHandler row) { flow_to(start.copy, row.handler, caught); };
  spend(64 + 4 * graph_.for_each_handler_at(start.bci, flow_to_handler));
}

void TypeFlow::flow_through(Place start) {
  State state = at_block_start_.at(start);
  spend(256);
  const FlowGraph::Block block = graph_.block_at(start.bci);
  bool are_locals_new = true;
  for (const Instruction instruction : graph_.instructions(block)) {
    spend(16);
    if (are_locals_new && code_.handler_count != 0) flow_to_handlers(start, state);
    are_locals_new = instruction.info().is_store();
    execute(instruction, state);
  }
  const Instruction last = code_.at(block.last);
  if (last.kind() == BytecodeKind::subroutine_call) {
    const Place entry = subroutines_.enter({start.copy, static_cast<uint16_t>(block.last)}, budget_);
    state.push(static_cast<SlotType>(static_cast<int>(SlotType::return_address) + entry.copy));
    merge(entry, state);
  } else if (last.kind() == BytecodeKind::subroutine_return) {
    spend(32 * subroutines_.depth_of(start.copy));
    merge(target_of_ret(last, state), state);
  } else {
    graph_.for_each_successor(block, [&](uint32_t next) { flow_to(start.copy, next, state); });
  }
}

// A jsr pushes nothing here, because the type of its return address depends on the copy that it enters.
void TypeFlow::execute(Instruction instruction, State& state) const {
  const BytecodeInfo& row = instruction.info();
  if (row.is_shuffle()) return state.shuffle(row);
  if (row.is_store()) return state.store(instruction.local(), row.popped_slots);
  const StackEffect effect(instruction, method_.pool());
  state.drop(effect.popped_slots());
  state.push(effect.result());
}

TypeFlow::State TypeFlow::state_at(Place place) const {
  const auto& [start, at_start] = *std::prev(at_block_start_.upper_bound(place));
  State state = at_start;
  state.locals.charge_to(nullptr);
  state.stack.charge_to(nullptr);
  for (const Instruction instruction : code_.instructions(start.bci, place.bci)) execute(instruction, state);
  return state;
}

void TypeFlow::for_each_bytecode(const std::function<void(Instruction, const SharedSlots<SlotType>&)>& visit) const {
  for (const auto& [start, at_start] : at_block_start_) {
    if (start.copy != 0) return;
    State state = state_at(start);
    for (const Instruction instruction : graph_.instructions(graph_.block_at(start.bci))) {
      visit(instruction, state.locals);
      execute(instruction, state);
    }
  }
}

TypeFlow::Types TypeFlow::types_at(Place place) const {
  const State state = state_at(place);
  Types types(code_.max_locals + state.depth);
  state.locals.for_each([&](uint32_t index, SlotType type) { types[index] = type; });
  state.stack.for_each([&](uint32_t index, SlotType type) { types[code_.max_locals + index] = type; });
  return types;
}

Place TypeFlow::target_of_ret(Instruction ret, const State& state) const {
  const SlotType type = state.locals[ret.local()];
  guarantee(type > SlotType::return_address, "a ret has no single return address");
  return subroutines_.return_place(
      static_cast<uint16_t>(static_cast<int>(type) - static_cast<int>(SlotType::return_address)));
}

Place TypeFlow::target_of_ret(Place place) const { return target_of_ret(code_.at(place.bci), state_at(place)); }

}  // namespace vm
