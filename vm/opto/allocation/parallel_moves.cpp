#include "opto/allocation/parallel_moves.hpp"

namespace vm::opto {

void append_parallel_moves(std::vector<MachineInstruction>& moves, std::vector<MachineInstruction>& instructions) {
  std::erase_if(moves, [](const MachineInstruction& move) { return move.result == move.operands[0]; });
  const auto is_read = [&](Location location) {
    return std::ranges::any_of(moves, [&](const MachineInstruction& move) { return move.operands[0] == location; });
  };
  while (!moves.empty()) {
    const size_t before = moves.size();
    for (size_t i = moves.size(); i-- != 0;) {
      if (is_read(moves[i].result)) continue;
      instructions.push_back(moves[i]);
      moves[i] = moves.back();
      moves.pop_back();
    }
    if (moves.size() != before) continue;
    // Only cycles are left. Copying one source to the scratch register breaks its cycle.
    MachineInstruction& move = moves.back();
    instructions.push_back(MachineInstruction::move({Location::scratch}, move.operands[0], move.kind));
    move.operands[0] = {Location::scratch};
  }
}

}  // namespace vm::opto
