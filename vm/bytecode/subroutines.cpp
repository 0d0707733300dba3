#include "bytecode/subroutines.hpp"

namespace vm {

Place Subroutines::place_of(uint16_t copy, uint32_t bci) const {
  uint16_t owner = copy;
  while (copy != 0) {
    copy = copies_[copy].call.copy;
    if (reach_.at(copies_[copy].entry)[bci]) owner = copy;
  }
  return {owner, static_cast<uint16_t>(bci)};
}

Place Subroutines::enter(Place call, WorkBudget& budget) {
  if (!copy_by_call_.contains(call)) {
    if (copies_.size() == max_copies) throw WorkBudget::Spent();
    copy_by_call_[call] = static_cast<uint16_t>(copies_.size());
    copies_.push_back({call, static_cast<uint16_t>(code_.at(call.bci).branch_target()), depth_of(call.copy) + 1});
    find_reach(copies_[call.copy].entry, budget);
  }
  return entered_by(call);
}

Place Subroutines::entered_by(Place call) const {
  const uint16_t copy = copy_by_call_.at(call);
  return {copy, copies_[copy].entry};
}

Place Subroutines::return_place(uint16_t copy) const {
  const Place call = copies_[copy].call;
  return place_of(call.copy, code_.at(call.bci).next_bci());
}

void Subroutines::find_reach(uint16_t entry, WorkBudget& budget) {
  const auto [known, is_new] = reach_.try_emplace(entry, code_.bytes.size());
  if (!is_new) return;
  budget.spend(code_.bytes.size() / 8);
  std::vector<bool>& reached = known->second;
  std::vector<uint32_t> pending{entry};
  while (!pending.empty()) {
    const uint32_t bci = pending.back();
    pending.pop_back();
    budget.spend(16);
    if (bci >= reached.size() || reached[bci]) continue;
    reached[bci] = true;
    const Instruction instruction = code_.at(bci);
    const bool is_call = instruction.kind() == BytecodeKind::subroutine_call;
    if (!is_call) instruction.for_each_target([&](uint32_t target) { pending.push_back(target); });
    if (is_call || instruction.info().falls_through()) pending.push_back(instruction.next_bci());
    budget.spend(4 * graph_.for_each_handler_at(bci, [&](ExceptionHandler row) { pending.push_back(row.handler); }));
  }
}

}  // namespace vm
