#include "base/memory/low_memory.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <new>

#include "base/immortal.hpp"
#include "base/memory/free_blocks.hpp"
#include "base/memory/memory_reserve.hpp"

namespace vm {
namespace {

constexpr size_t unfailing_reserve = 16 * megabyte;  // Several streams of the longest method.
constexpr size_t small_step = 8;
constexpr size_t largest_exact_size = 512;
constexpr size_t slab_size = 4 * kilobyte;
constexpr size_t commit_step = 2 * megabyte;

uint8_t* reserve_region() {
  for (size_t start = 256 * megabyte; start + low_memory_size <= 4 * gigabyte; start += 256 * megabyte) {
    auto* wanted = from_low<uint8_t>(static_cast<LowAddress>(start));
    if (map_memory(wanted, low_memory_size, Usage::committed) != nullptr) {
      prefer_huge_pages(wanted, wanted + low_memory_size / 2);
      return wanted;
    }
  }
  throw std::bad_alloc();
}

void commit_low(uint8_t* begin, uint8_t* end) {
  while (!commit_memory(begin, end)) draw_on_reserves();
}

class LowRegion {
 public:
  void* allocate(size_t size) {
    const std::lock_guard lock(mutex_);
    return size <= largest_exact_size ? allocate_small(exact_size(size)) : allocate_large(FreeBlocks::round_up(size));
  }

  void free(void* block, size_t size) {
    const std::lock_guard lock(mutex_);
    if (size > largest_exact_size) return large_blocks_.add(block, FreeBlocks::round_up(size));
    Pool& pool = pools_[exact_size(size) / small_step];
    *static_cast<void**>(block) = pool.free_blocks;
    pool.free_blocks = block;
  }

  std::span<uint8_t> reserve_pages(size_t size) {
    const std::lock_guard lock(mutex_);
    size = align_up(size, page_size());
    require_room(used_, size);
    end_ -= size;
    return {base_ + end_, size};
  }

 private:
  struct Pool {
    void* free_blocks = nullptr;
    std::span<uint8_t> slab;
  };

  static size_t exact_size(size_t requested) { return align_up(std::max<size_t>(requested, 1), small_step); }

  void* allocate_small(size_t size) {
    Pool& pool = pools_[size / small_step];
    if (void* block = pool.free_blocks) {
      pool.free_blocks = *static_cast<void**>(block);
      return std::memset(block, 0, size);
    }
    if (pool.slab.size() < size) pool.slab = {take(slab_size), slab_size};
    void* block = pool.slab.data();
    pool.slab = pool.slab.subspan(size);
    return block;
  }

  // What unloading frees must serve other sizes too, or a program whose classes vary would fill the region.
  void* allocate_large(size_t size) {
    void* block = large_blocks_.take(size);
    return block != nullptr ? std::memset(block, 0, size) : take(size);
  }

  void require_room(size_t start, size_t size) const {
    const size_t room = end_ - start;
    if (size <= room && (room - size >= unfailing_reserve || UnfailingAllocation::is_in_force())) return;
    fail_allocation("The program's classes and their code have filled the 1 GB that there is for them.");
  }

  uint8_t* take(size_t size) {
    const size_t start = used_;
    require_room(start, size);
    if (start + size > committed_) {
      const size_t wanted = std::min(align_up(start + size, commit_step), end_);
      commit_low(base_ + committed_, base_ + wanted);
      committed_ = wanted;
    }
    used_ = start + size;
    return base_ + start;
  }

  std::mutex mutex_;
  uint8_t* base_ = reserve_region();
  size_t used_ = 0;
  size_t committed_ = 0;
  size_t end_ = low_memory_size;  // Pages come from the top, so that their protection splits no huge page.
  std::array<Pool, largest_exact_size / small_step + 1> pools_;
  FreeBlocks large_blocks_;
};

}  // namespace

void* allocate_low(size_t size) { return immortal<LowRegion>().allocate(size); }

void free_low(void* block, size_t size) { immortal<LowRegion>().free(block, size); }

std::span<uint8_t> reserve_low_pages(size_t size) { return immortal<LowRegion>().reserve_pages(size); }

std::span<uint8_t> allocate_low_pages(size_t size) {
  const std::span<uint8_t> pages = reserve_low_pages(size);
  commit_low(pages.data(), pages.data() + pages.size());
  return pages;
}

}  // namespace vm
