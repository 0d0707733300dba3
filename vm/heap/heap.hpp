#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "base/part.hpp"
#include "heap/allocation_buffer.hpp"
#include "heap/collection_log.hpp"
#include "heap/mutators.hpp"
#include "heap/roots.hpp"
#include "heap/usage.hpp"
#include "object/object.hpp"

namespace vm {

class Generations;

// The heap layer's state.
class Heap : public Part<Heap> {
 public:
  // Sized by options(). Throws std::bad_alloc if the address space is not to be had.
  Heap();
  ~Heap();

  const std::unique_ptr<Generations> generations;
  RootSet roots;
  CollectionLog log;
  std::atomic<bool> is_verbose;  // -verbose:gc, which MemoryMXBean can change.
  Mutators* mutators = nullptr;  // Set before the first allocation.
};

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

// For a process that is about to be copied. The pages of the young space are given back, since both would hold them.
// Only a replay may call it, because there no collection shows.
void shed_young_space();

HeapStatistics heap_statistics();
// How many threads may share a collection, and how many helpers have been started for that so far.
size_t collector_thread_count();
size_t started_collector_helpers();

// References whose referents have died, chained through `discovered`, for the library's Reference Handler.
Ref first_pending_reference();
inline bool has_pending_references() { return first_pending_reference() != Ref::null; }
// As a collection would, for a replay.
void add_pending_reference(Ref reference);
Ref take_pending_references();

}  // namespace vm
