#pragma once

#include <cstdint>
#include <memory>

#include "replay/explore/race_sites.hpp"
#include "replay/explore/strategy.hpp"

namespace vm::explore {

// All that decides one trial, which is a run under one schedule in a copy of the process. Only the copy changes the
// strategy, so a plan can be run again.
struct Plan {
  std::shared_ptr<Strategy> strategy;
  std::shared_ptr<const RaceSites> races;  // Null for a trial that stops at the first thread that is started.
  Sampling sampling{0};
  bool switches_anywhere = false;  // Also at accesses that have not been seen to race.
  uint64_t budget = 0;             // In ticks.
  uint64_t patience = 0;           // How long a ready thread may be kept waiting, in the units of Outcome::length.
  bool learns_patience = false;    // Nothing is known of the program's length yet, so the patience is no sign of a spin.

  // These two do not change the schedule.
  bool watches_everything = false;  // Also the visits that are not sampled.
  bool is_shown = false;            // It keeps its output, its recording and the text of its switches.
};

}  // namespace vm::explore
