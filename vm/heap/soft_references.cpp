#include "heap/soft_references.hpp"

#include <algorithm>

#include "base/memory/memory.hpp"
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
  if (int64_t* clock = soft_reference_clock()) *clock = static_cast<int64_t>(allocated_bytes / kilobyte);
}

bool SoftQueue::add(Object* reference) {
  const int64_t last_use = reference->field<int64_t>(known::soft_reference_timestamp);
  const int64_t* now = soft_reference_clock();
  if (now != nullptr && last_use < *now - static_cast<int64_t>(longest_idle_ / kilobyte)) return false;
  entries_.push_back({last_use, reference});
  return true;
}

std::vector<Object*> SoftQueue::take(size_t count) {
  const bool has_choice = count < entries_.size();
  while (has_choice && in_heap_order_ < entries_.size()) {
    std::push_heap(entries_.begin(), entries_.begin() + static_cast<ptrdiff_t>(++in_heap_order_));
  }
  std::vector<Object*> taken;
  for (; taken.size() < count; entries_.pop_back()) {
    if (has_choice) std::pop_heap(entries_.begin(), entries_.end());
    taken.push_back(entries_.back().reference);
  }
  in_heap_order_ = entries_.size();
  return taken;
}

}  // namespace vm
