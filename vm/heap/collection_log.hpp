#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "heap/heap.hpp"

namespace vm {

// Indexes both the spaces and the collectors. A collection of the old space collects the young one too.
enum Generation : size_t { young_generation, old_generation };

using GenerationUsage = std::array<SpaceUsage, 2>;

struct CollectionRecord {
  Generation collector;
  bool was_requested;  // By System.gc().
  uint64_t number;     // Among that collector's, from 1.
  int64_t start;       // As System.nanoTime gives it.
  int64_t end;
  GenerationUsage before;
  GenerationUsage after;
};

// -verbose:gc, which MemoryMXBean can change.
inline std::atomic<bool> is_verbose_gc = false;

// What the management beans know of past collections. All of these are for running threads.

void log_collection(const CollectionRecord& record);
std::optional<CollectionRecord> last_collection_of(Generation collector);

// From now on records are queued, and `wake` is called for each, with the world stopped.
void follow_collections(void (*wake)());
std::vector<CollectionRecord> take_queued_collections();

// The highest of `current` and of the usage around each collection since the last reset.
SpaceUsage peak_usage(Generation space, SpaceUsage current);
void reset_peak_usage(Generation space);

}  // namespace vm
