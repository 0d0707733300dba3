#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/memory.hpp"

namespace vm {

// Everything that generated code names (codelets, streams, classes, methods, root cells) lies below 4 GB,
// so that its address is one 32-bit word and needs no base register.
using LowAddress = uint32_t;

// All of it is in one stretch of this size.
inline constexpr size_t low_memory_size = gigabyte;

inline LowAddress low_address(const void* pointer) {
  return static_cast<LowAddress>(reinterpret_cast<uintptr_t>(pointer));
}

template <typename T>
T* from_low(LowAddress address) {
  return reinterpret_cast<T*>(uintptr_t{address});  // NOLINT(performance-no-int-to-ptr)
}

// Zeroed. Aligned to 8 bytes, and to 64 if `size` is a multiple of 64. Throws std::bad_alloc.
void* allocate_low(size_t size);
void free_low(void* block, size_t size);

// Whole writable pages, never freed. Generated code goes here.
std::span<uint8_t> allocate_low_pages(size_t size);
// The same, for a caller that maps other memory in their place.
std::span<uint8_t> reserve_low_pages(size_t size);

// A base class that makes `new` use low memory.
struct LowAllocated {
  static void* operator new(size_t size) { return allocate_low(size); }  // NOLINT(misc-new-delete-overloads)
  static void operator delete(void* block, size_t size) { free_low(block, size); }
};

}  // namespace vm
