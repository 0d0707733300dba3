#pragma once

#include <functional>
#include <optional>
#include <span>

#include "replay/explore/schedule.hpp"

namespace vm::explore {

// Runs each of some scripts, and gives the schedules that they really took, in order. One that does not fail in the
// same way gives nothing. Fewer answers than scripts mean that there is no time for more.
using ScriptRunner = std::function<std::vector<std::optional<Schedule>>(std::span<const Schedule>)>;

// Fewer preemptions, or as many and fewer switches.
bool is_simpler(const Schedule& one, const Schedule& other);

// A failing schedule that none of the edits makes simpler. They are those of delta debugging, which drops ever shorter
// stretches, and letting a preempted thread go on.
Schedule reduce(Schedule failing, const ScriptRunner& run);

}  // namespace vm::explore
