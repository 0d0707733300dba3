#pragma once

#include "heap/collection_log.hpp"
#include "object/handle.hpp"

namespace vm {

inline constexpr int32_t collector_thread_count = 1;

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
