#pragma once

#include <optional>

#include "replay/explore/trial_pool.hpp"

namespace vm::explore {

// Runs schedules until one fails, reduces that, and reports. Returns the command's status.
//
// This one is for a snapshot before which the program has run, with that output. Should the trials turn out to use up
// something outside the process, such as a file, nothing is reported or returned.
std::optional<int> search_from_first_thread(TrialPool& pool, const TrialFiles& earlier);
// `has_passed` says that the program has passed a schedule of the other search.
int search_from_start(TrialPool& pool, bool has_passed);

}  // namespace vm::explore
