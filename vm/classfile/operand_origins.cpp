#include "classfile/operand_origins.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"

namespace vm {
namespace {

using B = Bytecode;

uint32_t slots_of_letters(std::string_view letters) {
  uint32_t slots = 0;
  for (const char letter : letters) slots += slots_of(basic_type_of(letter));
  return slots;
}

}  // namespace

SlotCounts stack_slot_counts(const ConstantPool& pool, const Instruction& instruction) {
  const B code = instruction.code();
  const BytecodeInfo& opcode = info(code);
  if (opcode.has_fixed_effect()) return {slots_of_letters(opcode.pops()), slots_of_letters(opcode.pushes())};
  if (code <= B::ldc2_w) return {0, code == B::ldc2_w ? 2U : 1U};
  if (code == B::multianewarray) return {instruction.dimensions(), 1};
  const std::string_view descriptor = pool.name_and_type(instruction.pool_index()).descriptor.view();
  if (code <= B::putfield) {
    const uint32_t value = slots_of(basic_type_of(descriptor[0]));
    const uint32_t receiver = code >= B::getfield ? 1 : 0;
    return code == B::getstatic || code == B::getfield ? SlotCounts{receiver, value} : SlotCounts{receiver + value, 0};
  }
  const MethodDescriptor method(descriptor);
  const uint32_t receiver = code == B::invokestatic || code == B::invokedynamic ? 0 : 1;
  return {receiver + method.parameter_slots(), slots_of(method.result_type())};
}

OperandOrigins::OperandOrigins(const ConstantPool& pool, const Code& code, uint32_t goal) : pool_(pool), code_(code) {
  join(0, {});
  for (uint32_t i = 0; i < code.handler_count; i++) join(code.handler(i).handler, {{unknown}});
  for (size_t known = 0; known != at_labels_.size();) {
    known = at_labels_.size();
    if (sweep(goal)) return;
  }
}

// Returns whether it reached the goal.
bool OperandOrigins::sweep(uint32_t goal) {
  State state;
  bool is_reached = false;
  for (uint32_t bci = 0; bci < code_.bytes.size(); bci = code_.at(bci).next_bci()) {
    budget_.spend(128);
    if (const auto label = at_labels_.find(bci); label != at_labels_.end()) {
      if (is_reached) join(bci, state);
      state = label->second;
      budget_.spend(state.stack.size());
      is_reached = true;
    }
    if (!is_reached) continue;
    const Instruction instruction = code_.at(bci);
    execute(instruction, state);
    if (bci == goal) return true;
    instruction.for_each_target([&](uint32_t target) { join(target, state); });
    const Flow flow = info(instruction.code()).flow;
    is_reached = flow == Flow::next || flow == Flow::branch;
  }
  return false;
}

// A handler that guards only dead code was never verified, so the stack may be of any depth.
void OperandOrigins::execute(const Instruction& instruction, State& state) {
  const BytecodeInfo& opcode = info(instruction.code());
  const auto [popped, pushed] = stack_slot_counts(pool_, instruction);
  Inputs& inputs = inputs_[instruction.bci()] = {std::vector<uint32_t>(popped, unknown), state.stored_locals};
  for (uint32_t i = 0; i < popped && !state.stack.empty(); i++) {
    inputs.operands[i] = state.stack.back();
    state.stack.pop_back();
  }
  if (opcode.is_shuffle()) {
    for (const char letter : opcode.pushes()) state.stack.push_back(inputs.operands[popped - 1 - (letter - 'a')]);
  } else {
    state.stack.insert(state.stack.end(), pushed,
                       instruction.code() == B::checkcast ? inputs.operands[0] : instruction.bci());
  }
  if (instruction.code() >= B::istore && instruction.code() <= B::astore_3) {
    const uint32_t end = std::min(instruction.local() + popped, tracked_locals);
    for (uint32_t local = instruction.local(); local < end; local++) state.stored_locals |= uint64_t{1} << local;
  }
}

void OperandOrigins::join(uint32_t bci, const State& state) {
  budget_.spend(32 + state.stack.size() * sizeof(uint32_t));
  State& known = at_labels_.try_emplace(bci, state).first->second;
  known.stored_locals |= state.stored_locals;
  for (size_t i = 0; i < known.stack.size(); i++) {
    if (i >= state.stack.size() || known.stack[i] != state.stack[i]) known.stack[i] = unknown;
  }
}

std::optional<Instruction> OperandOrigins::origin(uint32_t bci, uint32_t depth) const {
  const auto inputs = inputs_.find(bci);
  if (inputs == inputs_.end() || inputs->second.operands[depth] == unknown) return std::nullopt;
  return code_.at(inputs->second.operands[depth]);
}

bool OperandOrigins::may_have_stored(uint32_t bci, uint32_t local) const {
  return local >= tracked_locals || (inputs_.at(bci).stored_locals >> local & 1) != 0;
}

}  // namespace vm
