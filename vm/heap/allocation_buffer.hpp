#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace vm {

// A thread's private, zeroed stretch of the young space. Both ends are offsets from the heap base.
struct AllocationBuffer {
  size_t top = 0;
  size_t end = 0;
  uint64_t taken = 0;  // All the bytes that the thread has had from the heap.
  uint64_t taken_at_collection = 0;

  uint64_t allocated_bytes() const { return taken - (end - top); }
  void give_up_room() {
    taken = allocated_bytes();
    end = top;
  }
  // For a collection.
  void retire() { *this = {.taken = allocated_bytes(), .taken_at_collection = allocated_bytes()}; }

  // A share of what the thread has used since the last collection. So what it leaves unused is in proportion, and
  // threads that seldom allocate do not fill eden with empty buffers.
  size_t next_size() const {
    constexpr size_t smallest = 256;
    constexpr size_t largest = size_t{32} * 1024;  // Still in the first-level cache after it is zeroed.
    return std::clamp<uint64_t>(std::bit_floor((allocated_bytes() - taken_at_collection) / 2), smallest, largest);
  }
};

}  // namespace vm
