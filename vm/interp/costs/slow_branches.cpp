#include "interp/costs/slow_branches.hpp"

namespace vm {

SlowBranch slow_branch_of(const MethodBody& code, uint32_t miss_bci, uint32_t fill_bci) {
  for (const Instruction test : code.instructions(miss_bci, fill_bci)) {
    if (!test.info().ends_block()) continue;
    if (!test.info().is_conditional_branch() || test.branch_target() < test.next_bci()) return {};
    const uint32_t target = test.branch_target();
    if (fill_bci < target) return {test.next_bci(), target};
    for (const Instruction found : code.instructions(test.next_bci(), target)) {
      if (!found.info().ends_block()) continue;
      if (found.kind() != BytecodeKind::return_) break;
      return {target, static_cast<uint32_t>(code.bytes.size())};
    }
    return {};
  }
  return {};
}

SlowBranch loop_around(const MethodBody& code, uint32_t bci) {
  for (const Instruction jump : code.instructions(bci, static_cast<uint32_t>(code.bytes.size()))) {
    if (jump.kind() == BytecodeKind::jump && jump.branch_target() <= bci)
      return {jump.branch_target(), jump.next_bci()};
  }
  return {};
}

}  // namespace vm
