#pragma once

#include <span>

#include "launch/options/option_table.hpp"

namespace vm {

// The options that make a run repeat, or record it. A product build has them too.
std::span<const OptionRow> schedule_option_rows();
// Adds what a recording implies. Throws OptionError for options that cannot be combined.
void complete_schedule_options(Options& chosen);

}  // namespace vm
