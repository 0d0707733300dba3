#include "debug/values/run_thread.hpp"

#include <utility>

#include "heap/heap.hpp"

namespace vm::debugger {

RunThread::~RunThread() {
  if (is_virtual()) delete_global_root(virtual_);
}

void RunThread::set_carrier(Thread* carrier) {
  thread_ = carrier;
  frozen_.reset();
}

StackView RunThread::stack() const {
  if (!is_unmounted()) return is_virtual() ? StackView::of(*thread_) : StackView::of_platform_thread(*thread_);
  const HeapStatistics heap = heap_statistics();
  const uint64_t collections = heap.young_collections.count + heap.full_collections.count;
  if (std::exchange(collections_, collections) != collections || !frozen_) frozen_.emplace(*virtual_);
  return frozen_->view();
}

}  // namespace vm::debugger
