#include "interp/type_flow.hpp"

#include <array>

#include "base/fatal.hpp"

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

void TypeFlow::State::shuffle(const BytecodeInfo& effect) {
  const auto count = static_cast<uint32_t>(effect.pops().size());
  std::array<SlotType, 4> popped{};
  for (uint32_t i = 0; i < count; i++) popped[i] = stack[depth - count + i];
  drop(count);
  for (const char letter : effect.pushes()) push(popped[letter - 'a']);
}

TypeFlow::TypeFlow(const Method& method)
    : method_(method), code_(method.code()), outline_(code_), subroutines_(code_, outline_.handlers) {
  State state(outline_.is_intricate ? &budget_ : nullptr);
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
  if (outline_.is_intricate) budget_.spend(units);
}

// A block starts with its whole stack spelled out, and only subroutines can have more code than a method may.
uint64_t TypeFlow::cost_of_translating(Place start, uint32_t depth) const {
  constexpr uint64_t cost_of_a_copied_byte = 256;
  uint32_t end = start.bci + 1;
  while (start.copy != 0 && end < code_.bytes.size() && !outline_.starts_block(end)) end++;
  return 4 * depth + cost_of_a_copied_byte * (end - start.bci);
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

void TypeFlow::flow_through(Place start) {
  State state = at_block_start_.at(start);
  spend(256);
  bool are_locals_new = true;
  for (Instruction instruction = code_.at(start.bci);; instruction = code_.at(instruction.next_bci())) {
    spend(16);
    if (are_locals_new && code_.handler_count != 0) {
      State caught(nullptr);
      caught.locals = state.locals;
      caught.stack.charge_to(outline_.is_intricate ? &budget_ : nullptr);
      caught.push(BasicType::reference);
      const auto flow_to_handler = [&](ExceptionHandler handler) { flow_to(start.copy, handler.handler, caught); };
      spend(64 + 4 * outline_.handlers.for_each_at(start.bci, flow_to_handler));
    }
    are_locals_new = is_store(instruction.code());
    const Flow flow = info(instruction.code()).flow;
    if (flow == Flow::subroutine_return) {
      spend(32 * subroutines_.depth_of(start.copy));
      return merge(target_of_ret(instruction, state), state);
    }
    if (flow == Flow::subroutine) {
      const Place entry = subroutines_.enter({start.copy, static_cast<uint16_t>(instruction.bci())}, budget_);
      state.push(static_cast<SlotType>(static_cast<int>(SlotType::return_address) + entry.copy));
      return merge(entry, state);
    }
    step(instruction, state);
    instruction.for_each_target([&](uint32_t target) { flow_to(start.copy, target, state); });
    if (flow != Flow::next && flow != Flow::branch) return;
    if (outline_.starts_block(instruction.next_bci())) return flow_to(start.copy, instruction.next_bci(), state);
  }
}

void TypeFlow::step(Instruction instruction, State& state) const {
  const BytecodeInfo& effect = info(instruction.code());
  if (!effect.has_fixed_effect()) return step_by_descriptor(instruction, state);
  if (effect.is_shuffle()) return state.shuffle(effect);
  if (is_store(instruction.code())) return state.store(instruction.local(), slots_of(basic_type_of(effect.pops()[0])));
  for (const char letter : effect.pops()) state.drop(slots_of(basic_type_of(letter)));
  for (const char letter : effect.pushes()) state.push(basic_type_of(letter));
}

void TypeFlow::step_by_descriptor(Instruction instruction, State& state) const {
  const ConstantPool& pool = method_.pool();
  const Bytecode code = instruction.code();
  if (code <= Bytecode::ldc2_w) return state.push(constant_type(pool, instruction.pool_index()));
  if (code == Bytecode::multianewarray) {
    state.drop(instruction.dimensions());
    return state.push(BasicType::reference);
  }
  const std::string_view descriptor = pool.name_and_type(instruction.pool_index()).descriptor.view();
  if (is_invoke(code)) {
    state.drop(argument_slots_of(pool, instruction));
    return state.push(MethodDescriptor(descriptor).result_type());
  }
  if (code == Bytecode::getfield || code == Bytecode::putfield) state.drop(1);
  if (code == Bytecode::getfield || code == Bytecode::getstatic) return state.push(basic_type_of(descriptor[0]));
  state.drop(slots_of(basic_type_of(descriptor[0])));
}

TypeFlow::State TypeFlow::state_at(Place place) const {
  const auto& [start, at_start] = *std::prev(at_block_start_.upper_bound(place));
  State state = at_start;
  state.locals.charge_to(nullptr);
  state.stack.charge_to(nullptr);
  for (uint32_t bci = start.bci; bci < place.bci; bci = code_.at(bci).next_bci()) step(code_.at(bci), state);
  return state;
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
