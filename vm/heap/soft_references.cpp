#include "heap/soft_references.hpp"

#include <algorithm>
#include <atomic>

#include "base/memory/memory.hpp"
#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"

namespace vm {
namespace {

// Null until the class is there.
int64_t* soft_reference_clock() {
  const Klass* klass = known::SoftReference.if_known();
  if (klass == nullptr || !klass->has_mirror() || !klass->mirror()) return nullptr;
  return &klass->mirror()->field<int64_t>(known::soft_reference_clock);
}

}  // namespace

void set_soft_reference_clock(uint64_t allocated_bytes) {
  if (int64_t* clock = soft_reference_clock()) {
    std::atomic_ref(*clock).store(static_cast<int64_t>(allocated_bytes / kilobyte), std::memory_order_relaxed);
  }
}

SoftQueue::SoftQueue(uint64_t longest_idle) {
  if (const int64_t* now = soft_reference_clock()) oldest_use_ = *now - static_cast<int64_t>(longest_idle / kilobyte);
}

bool SoftQueue::add(const FoundSoftReference& found) {
  if (found.last_use < oldest_use_) return false;
  groups_[found.last_use].entries.push_back({found.reference, found.referent});
  size_++;
  return true;
}

std::vector<SoftQueue::Entry> SoftQueue::take(size_t count) {
  std::vector<Entry> taken;
  size_ -= count;
  while (taken.size() < count) {
    auto& [entries, ordered] = groups_.rbegin()->second;
    const size_t left = entries.size() - std::min(entries.size(), count - taken.size());
    // They were found in an order that varies. A higher address mostly means made later.
    if (left != 0 && options().schedule.has_clock) {
      const auto unordered = entries.begin() + static_cast<ptrdiff_t>(ordered);
      std::ranges::sort(unordered, entries.end(), {}, &Entry::reference);
      std::ranges::inplace_merge(entries, unordered, {}, &Entry::reference);
      ordered = left;
    }
    taken.insert(taken.end(), entries.begin() + static_cast<ptrdiff_t>(left), entries.end());
    entries.resize(left);
    if (left == 0) groups_.erase(std::prev(groups_.end()));
  }
  return taken;
}

}  // namespace vm
