#pragma once

#include <vector>

#include "jdk/management/flags.hpp"
#include "launch/flags/hotspot_flag_table.hpp"

namespace vm {

// The table of HotSpot's flags, as the reports, the beans and the tools show it.
std::vector<ManagedFlag> read_managed_flags(const RunningVm& vm);

}  // namespace vm
