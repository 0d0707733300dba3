#pragma once

#include <span>
#include <string_view>

#include "launch/options/option_table.hpp"

namespace vm {

// The options of docs/tracing.md. A product build refuses each.
std::span<const OptionRow> trace_option_rows();
// Throws OptionError if the options contradict each other.
void check_trace_options(const TraceOptions& chosen);

}  // namespace vm
