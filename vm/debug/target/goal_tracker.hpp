#pragma once

#include <optional>

#include "debug/target/sight.hpp"
#include "interp/tripwires.hpp"
#include "trace/per_method.hpp"

namespace vm::debugger {

// Looks for a FrameGoal. The frames that can meet it take single steps, and what they call runs at full speed.
class GoalTracker {
 public:
  enum class Need { nothing, next_step, next_tick };

  GoalTracker(FrameGoal goal, bool is_scan, Tripwires& tripwires)
      : goal_(goal), is_scan_(is_scan), tripwires_(tripwires) {}
  GoalTracker(const GoalTracker&) = delete;
  GoalTracker& operator=(const GoalTracker&) = delete;
  ~GoalTracker() { tripwires_.release_frames(); }

  // Whether the bytecode before this one has met it, by filling the slot with a result or an exception.
  bool was_met_on_arrival(const Sight& sight) const;
  bool is_met(const Sight& sight);
  // Comes last, and at the quest's start too.
  Need plan(const Sight& sight);
  void note_end_of(uint32_t thread);

  const FrameGoal& goal() const { return goal_; }

 private:
  bool is_own_thread(const Sight& sight) const {
    return goal_.frame.thread == 0 || sight.position.thread == goal_.frame.thread;
  }
  bool is_at_any_depth() const { return goal_.depth == FrameGoal::Depth::any || goal_.has_left; }
  uint64_t deepest() const { return goal_.frame.offset - (goal_.depth == FrameGoal::Depth::less ? 1 : 0); }
  bool passes_filter(const Sight& sight) const;
  bool starts_line(const Sight& sight);

  FrameGoal goal_;
  const bool is_scan_;
  Tripwires& tripwires_;
  const Slot* held_base_ = nullptr;
  PerMethod<std::vector<uint32_t>> line_starts_;
};

}  // namespace vm::debugger
