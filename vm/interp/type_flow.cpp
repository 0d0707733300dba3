#include "interp/type_flow.hpp"

#include <algorithm>

#include "base/fatal.hpp"

namespace vm {
namespace {

using Types = TypeFlow::Types;

void push(Types& types, BasicType type) {
  switch (stack_type_of(type)) {
    case BasicType::void_: return;
    case BasicType::int_: types.push_back(SlotType::int_); return;
    case BasicType::float_: types.push_back(SlotType::float_); return;
    case BasicType::long_: types.insert(types.end(), {SlotType::long_, SlotType::unusable}); return;
    case BasicType::double_: types.insert(types.end(), {SlotType::double_, SlotType::unusable}); return;
    default: types.push_back(SlotType::reference);
  }
}

void drop(Types& types, size_t slots) { types.resize(types.size() - slots); }

void store_local(Types& types, uint32_t local, uint32_t slots) {
  if (local > 0 && (types[local - 1] == SlotType::long_ || types[local - 1] == SlotType::double_)) {
    types[local - 1] = SlotType::unusable;
  }
  std::copy(types.end() - slots, types.end(), types.begin() + local);
  drop(types, slots);
}

void shuffle(Types& types, const BytecodeInfo& effect) {
  const Types popped(types.end() - static_cast<ptrdiff_t>(effect.pops().size()), types.end());
  drop(types, popped.size());
  for (const char letter : effect.pushes()) types.push_back(popped[letter - 'a']);
}

}  // namespace

TypeFlow::TypeFlow(const Method& method) : method_(method), code_(method.code()), outline_(code_), subroutines_(code_) {
  Types types;
  if (!method.flags().is_static()) push(types, BasicType::reference);
  method.signature().for_each_parameter([&](std::string_view parameter) { push(types, basic_type_of(parameter[0])); });
  types.resize(code_.max_locals);
  merge({}, types);
  while (!changed_.empty()) flow_through(changed_.extract(changed_.begin()).value());
}

void TypeFlow::merge(Place place, const Types& types) {
  const auto [entry, is_new] = at_block_start_.try_emplace(place, types);
  bool has_changed = is_new;
  for (size_t i = 0; i < types.size() && !is_new; i++) {
    SlotType& known = entry->second[i];
    if (known == types[i] || known == SlotType::unusable) continue;
    known = SlotType::unusable;
    has_changed = true;
  }
  if (has_changed) changed_.insert(place);
}

void TypeFlow::flow_through(Place start) {
  Types types = at_block_start_.at(start);
  const auto flow_to = [&](uint32_t bci) { merge(subroutines_.place_of(start.copy, bci), types); };
  bool are_locals_new = true;
  for (Instruction instruction = code_.at(start.bci);; instruction = code_.at(instruction.next_bci())) {
    if (are_locals_new) {
      for_each_handler_at(code_, start.bci, [&](ExceptionHandler handler) {
        Types caught(types.begin(), types.begin() + code_.max_locals);
        push(caught, BasicType::reference);
        merge(subroutines_.place_of(start.copy, handler.handler), caught);
      });
    }
    are_locals_new = is_store(instruction.code());
    const Flow flow = info(instruction.code()).flow;
    if (flow == Flow::subroutine_return) return merge(target_of_ret(instruction, types), types);
    if (flow == Flow::subroutine) {
      const Place entry = subroutines_.enter({start.copy, static_cast<uint16_t>(instruction.bci())});
      types.push_back(static_cast<SlotType>(static_cast<int>(SlotType::return_address) + entry.copy));
      return merge(entry, types);
    }
    step(instruction, types);
    instruction.for_each_target(flow_to);
    if (flow != Flow::next && flow != Flow::branch) return;
    if (outline_.starts_block(instruction.next_bci())) return flow_to(instruction.next_bci());
  }
}

void TypeFlow::step(Instruction instruction, Types& types) const {
  const BytecodeInfo& effect = info(instruction.code());
  if (!effect.has_fixed_effect()) return step_by_descriptor(instruction, types);
  if (effect.is_shuffle()) return shuffle(types, effect);
  if (is_store(instruction.code()))
    return store_local(types, instruction.local(), slots_of(basic_type_of(effect.pops()[0])));
  for (const char letter : effect.pops()) drop(types, slots_of(basic_type_of(letter)));
  for (const char letter : effect.pushes()) push(types, basic_type_of(letter));
}

void TypeFlow::step_by_descriptor(Instruction instruction, Types& types) const {
  const ConstantPool& pool = method_.pool();
  const Bytecode code = instruction.code();
  if (code <= Bytecode::ldc2_w) return push(types, constant_type(pool, instruction.pool_index()));
  if (code == Bytecode::multianewarray) {
    drop(types, instruction.dimensions());
    return push(types, BasicType::reference);
  }
  const std::string_view descriptor = pool.name_and_type(instruction.pool_index()).descriptor.view();
  if (is_invoke(code)) {
    drop(types, argument_slots_of(pool, instruction));
    return push(types, MethodDescriptor(descriptor).result_type());
  }
  if (code == Bytecode::getfield || code == Bytecode::putfield) drop(types, 1);
  if (code == Bytecode::getfield || code == Bytecode::getstatic) return push(types, basic_type_of(descriptor[0]));
  drop(types, slots_of(basic_type_of(descriptor[0])));
}

Types TypeFlow::types_at(Place place) const {
  const auto& [start, at_start] = *std::prev(at_block_start_.upper_bound(place));
  Types types = at_start;
  for (uint32_t bci = start.bci; bci < place.bci; bci = code_.at(bci).next_bci()) step(code_.at(bci), types);
  return types;
}

Place TypeFlow::target_of_ret(Instruction ret, const Types& types) const {
  const SlotType type = types[ret.local()];
  guarantee(type > SlotType::return_address, "a ret has no single return address");
  return subroutines_.return_place(
      static_cast<uint16_t>(static_cast<int>(type) - static_cast<int>(SlotType::return_address)));
}

Place TypeFlow::target_of_ret(Place place) const { return target_of_ret(code_.at(place.bci), types_at(place)); }

}  // namespace vm
