#pragma once

#include <set>

#include "debug/engine/engine.hpp"
#include "debug/engine/timeline.hpp"

namespace vm::debugger {

// Turns the user's moves into quests and searches. Each function throws BadCommand, and as Past does.
class Engine::Mover {
 public:
  Mover(Engine& engine, Timeline& timeline) : engine_(engine), timeline_(timeline), past_(timeline.past) {}

  Stop start();
  Stop move(const Move& move);
  Stop go_to(const Destination& destination) { return stop_for(timeline_.go_to(destination)); }
  Stop stop_here(Stop::Cause cause);

  bool has_first_thread_died() const { return has_first_thread_died_; }

 private:
  bool sees_library();
  Quest quest_for(const Move& move);
  FrameGoal goal_for(const Move& move);
  std::vector<Trap> traps(bool is_backward);
  Stop go_forward(Quest quest, bool is_run);
  Arrival advance_to_next_birth(Quest& quest);
  void return_to_earlier_write(Write& write, Moment start);
  Stop go_backward(const Move& move);
  Stop count_back(uint64_t count);
  std::optional<Stop> stop_for_uncaught(const Arrival& arrival, Moment start, bool is_run);
  Stop stop_for(const Arrival& arrival);
  Stop stop_for(const Finding& finding, bool is_backward);

  Engine& engine_;
  Timeline& timeline_;
  Past& past_;
  std::set<uint64_t> shown_exceptions_;  // Their births.
  bool has_first_thread_died_ = false;
};

}  // namespace vm::debugger
