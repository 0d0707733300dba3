#pragma once

#include "heap/collection_log.hpp"
#include "object/handle.hpp"

namespace vm {

// What GcInfo says of the threads that share a collection.
int32_t reported_collector_threads();
const char* collector_name(Generation collector);
Handle collector_bean(Generation collector);
Generation generation_of_collector(Handle bean);
Generation generation_of_pool(Handle bean);
CollectorTotals totals_of_collector(Handle bean);

// In milliseconds, for a time of a CollectionRecord.
int64_t recorded_uptime_at(int64_t time);
Handle new_memory_usage(SpaceUsage usage);
// `array` is a MemoryUsage[] with an element for each pool.
void fill_usages(Handle array, const GenerationUsage& usages);

}  // namespace vm
