#pragma once

#include <span>

#include "launch/options/option_table.hpp"

namespace vm {

// HotSpot's options that are not spelled -XX:Name. Most are another name for one of its flags.
std::span<const OptionRow> hotspot_option_rows();

}  // namespace vm
