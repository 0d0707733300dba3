#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace vm {

// Free memory of any sizes, in segregated lists that are threaded through the memory itself. Neighbours are merged
// only when a request finds nothing, so that freeing takes constant time and cannot fail. It has no lock.
class FreeBlocks {
 public:
  // Every address and size is a multiple of this.
  static constexpr size_t unit = 64;

  // The lists are eight for each power of two. Memory that was taken at such a size is found again for the same size.
  static size_t round_up(size_t size);

  void add(void* start, size_t size);
  // Null if no range has room. Throws std::bad_alloc.
  void* take(size_t size);

 private:
  struct Range {
    Range* next;
    size_t size;
  };

  void link(void* start, size_t size);
  void* split_off(size_t size);
  void merge_neighbours();

  std::array<Range*, 256> lists_{};
  size_t count_ = 0;
  size_t added_since_merge_ = 0;
};

}  // namespace vm
