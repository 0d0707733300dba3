#pragma once

#include <cstdint>
#include <string>

namespace vm {

// docs/explore.md describes each.
struct ExploreOptions {
  bool is_on = false;
  uint64_t schedules = 2000;
  uint64_t jobs = 0;             // 0: one for each processor.
  uint64_t budget = 0;           // In ticks. 0: as the schedules that pass suggest.
  uint64_t longest_stall = 500;  // In milliseconds.
  std::string given;             // One of these options as it was written, for a command that has no use for it.
};

}  // namespace vm
