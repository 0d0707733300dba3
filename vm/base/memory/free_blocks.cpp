#include "base/memory/free_blocks.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include "base/memory/memory.hpp"

namespace vm {
namespace {

size_t step_bits_of(size_t size) { return std::bit_width(size) - 4; }

size_t list_of(size_t size) { return step_bits_of(size) * 8 + (size >> step_bits_of(size)); }

}  // namespace

size_t FreeBlocks::round_up(size_t size) { return align_up(size, std::max(unit, size_t{1} << step_bits_of(size))); }

void FreeBlocks::add(void* start, size_t size) {
  link(start, size);
  added_since_merge_++;
}

void* FreeBlocks::take(size_t size) {
  if (count_ == 0) return nullptr;
  if (void* block = split_off(size)) return block;
  // A merge sorts all the ranges, so it waits until enough are new to pay for that.
  if (added_since_merge_ * 8 < count_) return nullptr;
  merge_neighbours();
  return split_off(size);
}

void FreeBlocks::link(void* start, size_t size) {
  Range*& first = lists_[list_of(size)];
  first = new (start) Range{first, size};
  count_++;
}

// From the first list whose ranges are all large enough.
void* FreeBlocks::split_off(size_t size) {
  for (size_t list = list_of(size - 1) + 1; list < lists_.size(); list++) {
    Range* range = lists_[list];
    if (range == nullptr) continue;
    lists_[list] = range->next;
    count_--;
    if (range->size > size) link(reinterpret_cast<uint8_t*>(range) + size, range->size - size);
    return range;
  }
  return nullptr;
}

void FreeBlocks::merge_neighbours() {
  std::vector<std::span<uint8_t>> ranges;
  ranges.reserve(count_);
  for (Range*& first : lists_) {
    for (Range* range = std::exchange(first, nullptr); range != nullptr; range = range->next)
      ranges.emplace_back(reinterpret_cast<uint8_t*>(range), range->size);
  }
  count_ = added_since_merge_ = 0;
  std::ranges::sort(ranges, {}, [](std::span<uint8_t> range) { return range.data(); });
  for (auto next = ranges.begin(); next != ranges.end();) {
    uint8_t* const start = next->data();
    size_t size = 0;
    for (; next != ranges.end() && next->data() == start + size; ++next) size += next->size();
    link(start, size);
  }
}

}  // namespace vm
