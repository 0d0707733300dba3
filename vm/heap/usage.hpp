#pragma once

#include <cstddef>
#include <cstdint>

namespace vm {

struct SpaceUsage {
  size_t used;
  size_t committed;
  size_t max;
};

struct CollectorTotals {
  uint64_t count = 0;
  uint64_t nanoseconds = 0;
};

struct HeapStatistics {
  SpaceUsage whole;
  SpaceUsage young;
  SpaceUsage old;
  CollectorTotals young_collections;
  CollectorTotals full_collections;
  uint64_t milliseconds_since_full_collection;
};

}  // namespace vm
