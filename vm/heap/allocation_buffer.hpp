#pragma once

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
};

}  // namespace vm
