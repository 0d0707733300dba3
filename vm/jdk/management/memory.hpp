#pragma once

#include "heap/heap.hpp"
#include "object/handle.hpp"

namespace vm {

// Of the collector that a GarbageCollectorMXBean stands for.
CollectorTotals totals_of_collector(Handle bean);
void reset_peak_usage(Handle pool_bean);

}  // namespace vm
