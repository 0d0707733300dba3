#pragma once

#include <cstddef>
#include <cstdint>

#include "object/object.hpp"

namespace vm {

// A thread's private, zeroed stretch of the young space. Both ends are offsets from the heap base.
struct AllocationBuffer {
  size_t top = 0;
  size_t end = 0;
  uint64_t taken = 0;  // All the bytes that the thread has had from the heap.

  uint64_t allocated_bytes() const { return taken - (end - top); }
};

struct SpaceUsage {
  size_t used;
  size_t committed;
  size_t max;
};

struct CollectorTotals {
  uint64_t count = 0;
  uint64_t nanoseconds = 0;
};

struct HeapStatistics {
  SpaceUsage whole;
  SpaceUsage young;
  SpaceUsage old;
  CollectorTotals young_collections;
  CollectorTotals full_collections;
  uint64_t milliseconds_since_full_collection;
};

// Sized by options(). Throws std::bad_alloc if the address space is not to be had.
void initialize_heap();

// Zeroed memory for an object of `size` aligned bytes, or null if it does not fit after a full collection.
// The caller writes the header before its next safepoint.
Object* allocate_slowly(AllocationBuffer& buffer, size_t size);

inline Object* allocate(AllocationBuffer& buffer, size_t size) {
  if (buffer.end - buffer.top < size) return allocate_slowly(buffer, size);
  buffer.top += size;
  return reinterpret_cast<Object*>(heap_base + buffer.top - size);
}

// System.gc()
void collect_garbage();

HeapStatistics heap_statistics();

// References whose referents have died, chained through `discovered`, for the library's Reference Handler.
bool has_pending_references();
Ref take_pending_references();

}  // namespace vm
