#include "debug/target/goal_tracker.hpp"

#include <algorithm>
#include <utility>

#include "bytecode/stack_effect.hpp"
#include "classfile/source_map.hpp"

namespace vm::debugger {
namespace {

// A cast leaves its operand where it is.
bool fills_slot(const Sight& sight, int32_t slot) {
  const Instruction instruction = sight.instruction();
  if (instruction.info().is_invoke() || instruction.code() == Bytecode::checkcast) return false;
  const StackEffect effect(instruction, sight.method().pool());
  const int32_t pushed = slot - (sight.stack_end() - static_cast<int32_t>(effect.popped_slots()));
  if (pushed < 0 || std::cmp_greater_equal(pushed, effect.pushed_slots())) return false;
  return !instruction.info().is_shuffle() || std::cmp_not_equal(instruction.info().shuffle_source(pushed), pushed);
}

std::optional<Instruction> instruction_before(const Code& code, uint32_t bci) {
  for (const Instruction each : code.instructions()) {
    if (each.next_bci() == bci) return each;
  }
  return {};
}

}  // namespace

bool GoalTracker::was_met_on_arrival(const Sight& sight) const {
  if (goal_.filter != FrameGoal::Filter::slot_write || sight.address() != goal_.frame) return false;
  const std::optional<Instruction> call = instruction_before(sight.method().code(), sight.bci);
  if (!call || !call->info().is_invoke() || sight.previous_bci().value_or(call->bci()) != call->bci()) return false;
  const auto pushed = static_cast<int32_t>(StackEffect(*call, sight.method().pool()).pushed_slots());
  return pushed != 0 && goal_.slot == sight.stack_end() - pushed;
}

bool GoalTracker::passes_filter(const Sight& sight) const {
  using enum FrameGoal::Filter;
  const bool is_own_frame = sight.address() == goal_.frame;
  const Bytecode code = sight.instruction().code();
  switch (goal_.filter) {
    case in_scope: return sight.position.is_in_scope;
    case not_hidden: return sight.position.is_in_scope || !sight.method().is_hidden();
    case anything: return true;
    case null_test: return is_own_frame && (code == Bytecode::ifnull || code == Bytecode::ifnonnull);
    case slot_write: return is_own_frame && fills_slot(sight, goal_.slot);
  }
  return false;
}

// Each bytecode of a method that has no lines counts as one.
bool GoalTracker::starts_line(const Sight& sight) {
  const Method& method = sight.method();
  const std::vector<uint32_t>& starts =
      line_starts_.get(method, [&] { return line_starts(method.pool(), method.code()); });
  return starts.empty() ? !method.is_hidden() : std::ranges::binary_search(starts, sight.bci);
}

bool GoalTracker::is_met(const Sight& sight) {
  if (!is_own_thread(sight)) return false;
  const uint64_t offset = sight.address().offset;
  goal_.has_left |= !is_scan_ && offset < goal_.frame.offset;
  if ((!is_at_any_depth() && offset > deepest()) || !passes_filter(sight)) return false;
  return !goal_.is_by_line || goal_.has_left || starts_line(sight);
}

GoalTracker::Need GoalTracker::plan(const Sight& sight) {
  if (!is_own_thread(sight)) return Need::nothing;
  // The next call could put another frame at the same address.
  goal_.has_left |=
      !is_scan_ && !sight.is_throw() && sight.address() == goal_.frame && sight.instruction().info().is_return();
  if (is_at_any_depth()) return goal_.filter == FrameGoal::Filter::in_scope ? Need::next_step : Need::next_tick;
  // A virtual thread may have come back on another carrier.
  if (const Slot* base = sight.actor().stack().base; std::exchange(held_base_, base) != base)
    tripwires_.hold_frames(sight.thread, base + deepest());
  return sight.address().offset <= deepest() ? Need::next_tick : Need::nothing;
}

// Going forward, any other thread will do then.
void GoalTracker::note_end_of(uint32_t thread) {
  if (is_scan_ || thread != goal_.frame.thread) return;
  goal_.frame = {};
  goal_.has_left = true;
}

}  // namespace vm::debugger
