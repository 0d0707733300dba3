#pragma once

#include <optional>

#include "replay/explore/trial_pool.hpp"

namespace vm::explore {

// Runs schedules until one fails, reduces that, and reports. Returns the command's status.
//
// If the program has run before the snapshot, `earlier` has its output. Should the trials then turn out to use up
// something that it made outside the process, such as a file, nothing is reported or returned.
std::optional<int> search(TrialPool& pool, const TrialFiles* earlier);

}  // namespace vm::explore
