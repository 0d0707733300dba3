#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "replay/explore/outcome.hpp"
#include "replay/explore/plan.hpp"
#include "replay/explore/spin_probe.hpp"
#include "runtime/turns/turns.hpp"
#include "runtime/vm_events.hpp"

namespace vm::explore {

// Takes one trial's scheduling decisions to its strategy, and notes the schedule in the outcome.
//
// It keeps any strategy fair, so that a sound program ends and its timeouts do not: a thread that spins gives way, one
// that has been ready for too long runs, and the time skips past a ready thread only by the allowed stall.
class Guide final : public TurnGuide {
 public:
  // By the thread that has the turn, as all these are but the last.
  Guide(const Plan& plan, std::chrono::nanoseconds longest_stall, Turns& turns, Outcome& outcome);

  // True if the thread is to lose its turn before that access.
  bool offer_switch(uint32_t place, Location location, bool writes);
  void note_start_of(const Thread& child);
  void note_turn_begins();
  // Whether the thread is loading, linking or initialising from now on.
  void note_vm_work(bool is_in_it);
  void note_turn_ends(Leaving reason);
  // Completes the outcome. What runs afterwards is no part of the schedule.
  void close();
  // It grows for as long as bytecodes run.
  uint64_t activity() const { return activity_.load(std::memory_order_relaxed); }

 private:
  struct TimedWait {
    TimePoint start;
    TimePoint deadline;
    uint64_t start_length;  // The outcome's.
  };

  // What is kept for one thread.
  struct Strand {
    Runner runner;
    uint32_t children = 0;
    uint64_t counted_ticks = 0;
    bool is_in_vm_work = false;
    std::optional<uint64_t> ready_since;  // By the outcome's length.
    std::optional<TimedWait> wait;        // Until it runs again.
    uint64_t yields = 0;
    std::optional<uint64_t> idle_at;  // It spins. This is what `changes_` was when that was last seen.
    std::string name;                 // If the trial is shown.
  };

  Turn& choose_next(const Rivals& rivals) override;
  Turn* choose_successor(Turn& holder, Occasion occasion, const Rivals& rivals) override;
  uint64_t next_slice(Turn& holder) override;

  Strand& strand_of(const Turn& turn);
  void count_ticks(const Turn& holder);
  Turn* ask_strategy(Moment moment, std::optional<size_t> overdue = {});
  void hand_over(Turn& next, Stint::End end, const std::string& text, TimePoint now);

  // In guide_fairness.cpp.
  void list_candidates(const Rivals& rivals);
  void add_candidate(Turn& turn);
  std::optional<size_t> find_overdue(const Rivals& rivals);
  std::optional<size_t> hurry_timer(const Rivals& rivals);
  void account_for_timer(const Turn& next, TimePoint now);

  // In guide_spins.cpp.
  bool is_yield_probed();
  void plan_first_probe();
  bool has_stopped_working(const Rivals& rivals);
  Turn* give_way(const Rivals& rivals);

  const Plan& plan_;
  const std::chrono::nanoseconds longest_stall_;
  Turns& turns_;
  Outcome& outcome_;
  std::atomic<uint64_t> activity_ = 0;
  bool is_closed_ = false;

  std::deque<Strand> strands_;
  std::vector<Strand*> by_number_;
  Strand* current_ = nullptr;
  std::optional<Leaving> has_left_;  // The current one, by a wait or by its end.
  std::string leaving_text_;
  PlaceVisit visit_;                     // Of the latest switch point.
  std::map<uint32_t, uint32_t> visits_;  // As the outcome's two lists, by place.
  std::map<uint32_t, uint32_t> contested_visits_;

  std::vector<Turn*> candidates_;
  std::vector<Runner> runners_;  // The same, for the strategy.
  uint64_t patience_;
  std::chrono::nanoseconds stall_left_;
  int stall_cost_ = 1;
  std::optional<TimePoint> stall_counted_at_;

  std::optional<SpinProbe> probe_;
  uint64_t probes_ = 0;
  uint64_t next_probe_ = 0;  // By the outcome's length.
  uint64_t probe_interval_ = 0;
  uint64_t changes_ = 0;  // It grows whenever a thread may have done more than spin.
};

}  // namespace vm::explore
