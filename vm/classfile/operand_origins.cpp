#include "classfile/operand_origins.hpp"

#include <algorithm>

#include "bytecode/stack_effect.hpp"

namespace vm {

OperandOrigins::OperandOrigins(const ConstantPool& pool, const Code& code, uint32_t goal)
    : pool_(pool), code_(code), graph_(code) {
  join(0, {});
  for (uint32_t i = 0; i < code.handler_count; i++) join(code.handler(i).handler, {{unknown}});
  for (size_t known = 0; known != at_targets_.size();) {
    known = at_targets_.size();
    if (sweep(goal)) return;
  }
}

// Returns whether it reached the goal.
bool OperandOrigins::sweep(uint32_t goal) {
  State state;
  bool is_reached = false;
  for (const Instruction instruction : code_.instructions()) {
    const uint32_t bci = instruction.bci();
    budget_.spend(128);
    if ((bci == 0 || graph_.is_target(bci)) && at_targets_.contains(bci)) {
      if (is_reached) join(bci, state);
      state = at_targets_.at(bci);
      budget_.spend(state.stack.size());
      is_reached = true;
    }
    if (!is_reached) continue;
    execute(instruction, state);
    if (bci == goal) return true;
    instruction.for_each_target([&](uint32_t target) { join(target, state); });
    is_reached = instruction.info().falls_through();
  }
  return false;
}

// A handler that guards only dead code was never verified, so the stack may be of any depth.
void OperandOrigins::execute(const Instruction& instruction, State& state) {
  const BytecodeInfo& opcode = instruction.info();
  const StackEffect effect(instruction, pool_);
  const uint32_t popped = effect.popped_slots();
  const uint32_t pushed = effect.pushed_slots();
  Inputs& inputs = inputs_[instruction.bci()] = {std::vector<uint32_t>(popped, unknown), state.stored_locals};
  for (uint32_t i = 0; i < popped && !state.stack.empty(); i++) {
    inputs.operands[i] = state.stack.back();
    state.stack.pop_back();
  }
  if (opcode.is_shuffle()) {
    for (uint32_t i = 0; i < pushed; i++) state.stack.push_back(inputs.operands[popped - 1 - opcode.shuffle_source(i)]);
  } else {
    state.stack.insert(state.stack.end(), pushed,
                       instruction.code() == Bytecode::checkcast ? inputs.operands[0] : instruction.bci());
  }
  if (opcode.is_store()) {
    const uint32_t end = std::min(instruction.local() + popped, tracked_locals);
    for (uint32_t local = instruction.local(); local < end; local++) state.stored_locals |= uint64_t{1} << local;
  }
}

void OperandOrigins::join(uint32_t bci, const State& state) {
  budget_.spend(32 + state.stack.size() * sizeof(uint32_t));
  State& known = at_targets_.try_emplace(bci, state).first->second;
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
