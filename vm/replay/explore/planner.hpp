#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "replay/explore/outcome.hpp"
#include "replay/explore/plan.hpp"

namespace vm::explore {

// Plans each schedule from the seed, and from what the earlier rounds have shown. The rounds have fixed sizes, so the
// plans do not depend on the number of jobs, or on which trial ends first.
class Planner {
 public:
  // A budget of 0 is chosen here.
  Planner(uint64_t seed, uint64_t budget) : seed_(seed), given_budget_(budget) {}

  // The size of the round that follows that many schedules.
  static uint64_t round_size(uint64_t done);

  // For the run up to the program's first thread.
  Plan plan_scout() const;
  // Schedules are numbered from 0.
  Plan plan(uint64_t number) const;
  // Of each schedule that has passed, in their order, and after their whole round has been planned.
  void learn(const Plan& plan, const Outcome& outcome);
  void stop_hurrying() { hurried_length_.reset(); }

  size_t race_site_count() const { return races_->size(); }

 private:
  // Where change points can be put, at one grain.
  struct Places {
    void learn(const Outcome& outcome, size_t most_runs);

    std::deque<std::vector<PlaceVisit>> of_recent_runs;
    std::unordered_map<uint32_t, uint32_t> last_contested;
  };

  uint64_t budget() const;

  const uint64_t seed_;
  const uint64_t given_budget_;
  std::shared_ptr<RaceSites> races_ = std::make_shared<RaceSites>();
  std::array<Places, 3> places_;  // By grain.
  std::optional<std::chrono::nanoseconds> hurried_length_ = std::chrono::nanoseconds(0);
  uint64_t learned_ = 0;
  std::optional<uint64_t> length_;  // Of an early run.
  uint64_t most_ticks_ = 0;
};

}  // namespace vm::explore
