#include "heap/collection_log.hpp"

#include <utility>

namespace vm {

void CollectionLog::add(const CollectionRecord& record) {
  // A listener that never returns must not use up the memory.
  constexpr size_t longest_queue = 4096;
  const std::lock_guard lock(mutex_);
  last_[record.collector] = record;
  for (const Generation space : {young_generation, old_generation}) {
    raise_peak(space, record.before[space]);
    raise_peak(space, record.after[space]);
  }
  if (wake_ == nullptr || queue_.size() == longest_queue) return;
  queue_.push_back(record);
  wake_();
}

std::optional<CollectionRecord> CollectionLog::last_of(Generation collector) {
  const std::lock_guard lock(mutex_);
  return last_[collector];
}

void CollectionLog::follow(std::function<void()> wake) {
  const std::lock_guard lock(mutex_);
  wake_ = std::move(wake);
}

std::vector<CollectionRecord> CollectionLog::take_queued() {
  const std::lock_guard lock(mutex_);
  return std::exchange(queue_, {});
}

SpaceUsage CollectionLog::peak_usage(Generation space, SpaceUsage current) {
  const std::lock_guard lock(mutex_);
  raise_peak(space, current);
  return peaks_[space];
}

void CollectionLog::reset_peak_usage(Generation space) {
  const std::lock_guard lock(mutex_);
  peaks_[space] = {};
}

void CollectionLog::raise_peak(Generation space, SpaceUsage usage) {
  if (usage.used >= peaks_[space].used) peaks_[space] = usage;
}

}  // namespace vm
