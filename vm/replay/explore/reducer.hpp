#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "replay/explore/schedule.hpp"
#include "replay/explore/strategy.hpp"

namespace vm::explore {

using Strategies = std::vector<std::shared_ptr<Strategy>>;
// Runs each, and gives the schedules that they took, in order. One that does not fail in the same way gives nothing.
// Fewer answers than strategies mean that there is no time for more.
using StrategyRunner = std::function<std::vector<std::optional<Schedule>>(const Strategies&)>;

// Fewer preemptions, or as many and fewer switches.
bool is_simpler(const Schedule& one, const Schedule& other);

// A failing schedule that none of the edits makes simpler. They are those of delta debugging, which drops ever shorter
// stretches, and letting a preempted thread go on.
Schedule reduce(Schedule failing, const StrategyRunner& run);

}  // namespace vm::explore
