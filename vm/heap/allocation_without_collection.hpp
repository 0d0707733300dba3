#pragma once

#include <cstddef>

#include "heap/allocation_buffer.hpp"
#include "heap/heap.hpp"

// For code that may not reach a safepoint.
namespace vm {

Object* allocate_slowly_without_collection(AllocationBuffer& buffer, size_t size);

// As `allocate`, but null where that would collect. A large object may be in the old space.
inline Object* allocate_without_collection(AllocationBuffer& buffer, size_t size) {
  return buffer.end - buffer.top >= size ? allocate(buffer, size) : allocate_slowly_without_collection(buffer, size);
}

}  // namespace vm
