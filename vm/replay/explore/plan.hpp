#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include "replay/explore/race_sites.hpp"
#include "replay/explore/strategy.hpp"

namespace vm::explore {

// Which accesses are switch points.
enum class Grain : uint8_t {
  coarse,  // Those that have raced, but a call of the library's thread-safe code counts as one, and Thread's as none.
  fine,    // All that have raced.
  finest,  // All. This is for the races that are never seen, such as those on a file.
};

// All that decides one trial, which is a run under one schedule in a copy of the process. Only the copy changes the
// strategy, so a plan can be run again.
struct Plan {
  std::shared_ptr<Strategy> strategy;
  std::shared_ptr<const RaceSites> races;  // Null for a trial that stops at the first thread that is started.
  Sampling sampling{0};
  Grain grain = Grain::coarse;
  uint64_t budget = 0;           // In ticks.
  uint64_t patience = 0;         // How long a ready thread may be kept waiting, in the units of Outcome::length.
  bool learns_patience = false;  // Nothing is known of the program's length yet, so the patience is no sign of a spin.
  // A timer of up to this length is *hurried*: it ends once threads have been busy for a short while. A longer one ends
  // after a long while. Without a value, only ticks bring a timer to its end.
  std::optional<std::chrono::nanoseconds> hurried_length = {};

  // These two do not change the schedule.
  bool watches_everything = false;  // Also the visits that are not sampled.
  bool is_shown = false;            // It keeps its output, its recording and the text of its switches.
};

}  // namespace vm::explore
