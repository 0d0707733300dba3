#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "heap/usage.hpp"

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

// What the management beans know of past collections. It is for running threads.
class CollectionLog {
 public:
  void add(const CollectionRecord& record);
  std::optional<CollectionRecord> last_of(Generation collector);

  // From now on records are queued, and `wake` is called for each, with the world stopped.
  void follow(std::function<void()> wake);
  std::vector<CollectionRecord> take_queued();

  // The highest of `current` and of the usage around each collection since the last reset.
  SpaceUsage peak_usage(Generation space, SpaceUsage current);
  void reset_peak_usage(Generation space);

 private:
  void raise_peak(Generation space, SpaceUsage usage);

  std::mutex mutex_;
  std::array<std::optional<CollectionRecord>, 2> last_;
  GenerationUsage peaks_{};
  std::vector<CollectionRecord> queue_;
  std::function<void()> wake_;
};

}  // namespace vm
