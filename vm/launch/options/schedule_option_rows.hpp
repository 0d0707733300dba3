#pragma once

#include <span>

#include "launch/options/option_table.hpp"

namespace vm {

// The options that make a run repeat. A product build has them too.
std::span<const OptionRow> schedule_option_rows();
// Throws OptionError for those that cannot be combined.
void check_schedule_options(const ScheduleOptions& schedule);

}  // namespace vm
