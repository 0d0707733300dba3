#include "heap/collection_log.hpp"

#include <mutex>
#include <utility>

#include "base/immortal.hpp"

namespace vm {
namespace {

// A listener that never returns must not use up the memory.
constexpr size_t longest_queue = 4096;

struct CollectionLog {
  void raise_peak(Generation space, SpaceUsage usage) {
    if (usage.used >= peaks[space].used) peaks[space] = usage;
  }

  std::mutex mutex;
  std::array<std::optional<CollectionRecord>, 2> last;
  GenerationUsage peaks{};
  std::vector<CollectionRecord> queue;
  void (*wake)() = nullptr;
};

}  // namespace

void log_collection(const CollectionRecord& record) {
  auto& log = immortal<CollectionLog>();
  const std::lock_guard lock(log.mutex);
  log.last[record.collector] = record;
  for (const Generation space : {young_generation, old_generation}) {
    log.raise_peak(space, record.before[space]);
    log.raise_peak(space, record.after[space]);
  }
  if (log.wake == nullptr || log.queue.size() == longest_queue) return;
  log.queue.push_back(record);
  log.wake();
}

std::optional<CollectionRecord> last_collection_of(Generation collector) {
  auto& log = immortal<CollectionLog>();
  const std::lock_guard lock(log.mutex);
  return log.last[collector];
}

void follow_collections(void (*wake)()) {
  auto& log = immortal<CollectionLog>();
  const std::lock_guard lock(log.mutex);
  log.wake = wake;
}

std::vector<CollectionRecord> take_queued_collections() {
  auto& log = immortal<CollectionLog>();
  const std::lock_guard lock(log.mutex);
  return std::exchange(log.queue, {});
}

SpaceUsage peak_usage(Generation space, SpaceUsage current) {
  auto& log = immortal<CollectionLog>();
  const std::lock_guard lock(log.mutex);
  log.raise_peak(space, current);
  return log.peaks[space];
}

void reset_peak_usage(Generation space) {
  auto& log = immortal<CollectionLog>();
  const std::lock_guard lock(log.mutex);
  log.peaks[space] = {};
}

}  // namespace vm
