#pragma once

#include <chrono>
#include <deque>
#include <optional>

#include "debug/target/goal_tracker.hpp"
#include "debug/target/watcher.hpp"
#include "debug/target/wiring.hpp"
#include "debug/values/expression.hpp"

namespace vm::debugger {

// A quest under way. All its functions are for the thread that has the turn.
class Pursuit {
 public:
  // The parts of the Agent that it uses.
  struct Means {
    const RunClock& clock;
    Tripwires& tripwires;
    Wiring& wiring;
    std::function<StoppedRun()> view_run;
  };
  struct Plan {
    uint64_t look;  // The tick before which the next visit is wanted.
    uint64_t step;
    bool stays_traced;
  };

  Pursuit(Quest quest, const Means& means);

  // Each is true if the quest has ended.
  bool see(const Sight& sight);
  bool see_throw(const Sight& sight, bool is_first_in_scope);
  // After those if it goes on, and at its start.
  Plan plan(const Sight& sight);

  // Each is true if the run has to be visited at once.
  bool note_native_return(const Frame& caller, Position position);
  bool note_uncaught(const DebuggedThread& thread);
  void note_birth(Birth birth);
  bool needs_visit_at_turn() const { return tracker_ || cause_; }
  void note_end_of(uint32_t thread);

  const Quest& quest() const { return quest_; }
  const std::map<uint32_t, uint64_t>& ignored_hits() const { return arrival_.ignored; }
  bool wants_throws() const { return wants_throws_; }
  bool is_time_up() const;
  // `otherwise` is for a quest that has not ended by itself.
  Arrival conclude(Position position, Arrival::Cause otherwise);

 private:
  struct LiveTrap {
    Trap trap;
    std::optional<Expression> condition;
    std::optional<Watcher> watcher;
  };
  struct Hit {
    Finding finding;
    std::optional<SeenWrite> write = {};
  };

  void see_breakpoints(const Sight& sight);
  void see_write(LiveTrap& live, SeenWrite write);
  // `on_miss` is called if the condition is false.
  bool is_hit(LiveTrap& live, const Scene& scene, Finding& finding, const std::function<void()>& on_miss = {});
  void note_missed_write(const LiveTrap& live, const Scene& scene, const SeenWrite& write) const;
  void note_missed_breakpoint(const LiveTrap& live, const Scene& scene, uint32_t bci) const;
  void keep(Hit hit);
  bool ends_with(Arrival::Cause cause);

  Quest quest_;
  Means means_;
  const std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::deque<LiveTrap> traps_;
  std::optional<GoalTracker> tracker_;
  PerMethod<std::multimap<uint32_t, LiveTrap*>> breakpoints_;
  bool wants_throws_ = false;
  uint64_t effort_ = 0;  // Of a scan.
  std::optional<Hit> hit_;
  std::optional<Arrival::Cause> cause_;
  Arrival arrival_;
};

}  // namespace vm::debugger
