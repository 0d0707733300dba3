#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "base/work_budget.hpp"
#include "bytecode/flow_graph.hpp"
#include "classfile/class_file.hpp"

namespace vm {

// Which instruction pushed each operand, for the code that leads up to one bci. Like HotSpot's account, whose
// messages it must reproduce, it ignores what later rounds of a loop would add.
class OperandOrigins {
 public:
  OperandOrigins(const ConstantPool& pool, const Code& code, uint32_t goal);  // Throws WorkBudget::Spent.

  // What pushed the slot that lies `depth` below the top before `bci`. Empty if paths disagree.
  std::optional<Instruction> origin(uint32_t bci, uint32_t depth) const;
  bool may_have_stored(uint32_t bci, uint32_t local) const;

 private:
  static constexpr uint32_t unknown = UINT32_MAX;
  static constexpr uint32_t tracked_locals = 64;

  struct State {
    std::vector<uint32_t> stack;
    uint64_t stored_locals = 0;
  };
  // What is kept for each instruction: the origins of its own operands, the top first.
  struct Inputs {
    std::vector<uint32_t> operands;
    uint64_t stored_locals = 0;
  };

  bool sweep(uint32_t goal);
  void execute(const Instruction& instruction, State& state);
  void join(uint32_t bci, const State& state);

  const ConstantPool& pool_;
  const Code& code_;
  FlowGraph graph_;
  WorkBudget budget_;
  std::unordered_map<uint32_t, State> at_targets_;
  std::unordered_map<uint32_t, Inputs> inputs_;
};

}  // namespace vm
