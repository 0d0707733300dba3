#pragma once

#include <span>

#include "launch/options/option_table.hpp"

namespace vm {

// The options of `vm explore`, whose own help describes them. It gives the first, which turns exploring on.
std::span<const OptionRow> explore_option_rows();
// Sets what exploring implies. Throws OptionError for an option that cannot go with it, or that needs it.
void complete_explore_options(Options& chosen);

}  // namespace vm
