#include "codegen/code_heap.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "base/memory/low_memory.hpp"
#include "codegen/double_mapping.hpp"

namespace vm {
namespace {

constexpr size_t code_granule = 64;

}  // namespace

CodeHeap::~CodeHeap() {
  if (writable_ != nullptr) munmap(writable_, size_);
}

// If the system refuses, the heap has no room.
void CodeHeap::map() {
  const std::span<uint8_t> pages = reserve_low_pages(capacity_);
  owners_ = Mapping(pages.size() / code_granule * sizeof(void*), Usage::sparse);
  writable_ = map_twice(pages);
  if (writable_ == nullptr) return;
  executable_ = pages.data();
  size_ = gaps_[0] = pages.size();
}

bool CodeHeap::unshare() {
  if (writable_ == nullptr) return true;
  uint8_t* own = map_twice({const_cast<uint8_t*>(executable_), size_});
  if (own == nullptr) return false;
  const bool ends_in_gap = !gaps_.empty() && gaps_.rbegin()->first + gaps_.rbegin()->second == size_;
  std::copy_n(writable_, ends_in_gap ? gaps_.rbegin()->first : size_.load(), own);
  munmap(std::exchange(writable_, own), size_);
  return true;
}

CodeBlob** CodeHeap::owner_of(size_t offset) const {
  return reinterpret_cast<CodeBlob**>(owners_.begin()) + offset / code_granule;
}

bool CodeHeap::add(CodeBuffer& buffer, CodeBlob& blob) {
  const size_t size = buffer.pack();
  const size_t taken = align_up(size, code_granule);
  const std::lock_guard lock(mutex_);
  if (!std::exchange(has_tried_mapping_, true)) map();
  const auto gap = std::ranges::find_if(gaps_, [&](const auto& each) { return each.second >= taken; });
  if (gap == gaps_.end()) return false;
  const auto [offset, room] = *gap;
  if (room != taken) gaps_[offset + taken] = room - taken;
  gaps_.erase(offset);
  blob = buffer.copy_to(writable_ + offset, {executable_ + offset, size}, blob.name);
  std::fill_n(owner_of(offset), taken / code_granule, &blob);
  return true;
}

void CodeHeap::release(std::span<const uint8_t> code) {
  const std::lock_guard lock(mutex_);
  const auto gap = gaps_.emplace(code.data() - executable_, align_up(code.size(), code_granule)).first;
  std::fill_n(owner_of(gap->first), gap->second / code_granule, nullptr);
  const auto absorb_next = [&](auto first) {
    const auto next = std::next(first);
    if (next == gaps_.end() || first->first + first->second != next->first) return;
    first->second += next->second;
    gaps_.erase(next);
  };
  absorb_next(gap);
  if (gap != gaps_.begin()) absorb_next(std::prev(gap));
}

CodeBlob* CodeHeap::blob_at(const void* address) const {
  const size_t size = size_;
  const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(executable_);
  return offset < size ? *owner_of(offset) : nullptr;
}

}  // namespace vm
