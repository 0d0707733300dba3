#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace vm {

// Whether another processor can see this one's loads, or its stores, out of order. x86 lets only a load pass a store.
#ifdef __x86_64__
inline constexpr bool is_weakly_ordered = false;
#else
inline constexpr bool is_weakly_ordered = true;
#endif

template <typename Unit>
void copy_in_units(void* to, const void* from, size_t size) {
  auto* target = static_cast<Unit*>(to);
  const auto* source = static_cast<const Unit*>(from);
  const auto copy = [&](size_t i) {
    __atomic_store_n(target + i, __atomic_load_n(source + i, __ATOMIC_RELAXED), __ATOMIC_RELAXED);
  };
  if (target < source) {
    for (size_t i = 0; i < size / sizeof(Unit); i++) copy(i);
  } else {
    for (size_t i = size / sizeof(Unit); i-- != 0;) copy(i);
  }
}

// memmove for memory that other threads may use meanwhile: none sees half of an aligned value. The C library's
// routines for AArch64 promise that of single bytes only.
inline void copy_whole_values(void* to, const void* from, size_t size) {
  const uintptr_t bits = reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | size;
  if (!is_weakly_ordered || bits % 2 != 0) {
    std::memmove(to, from, size);
  } else if (bits % 4 != 0) {
    copy_in_units<uint16_t>(to, from, size);
  } else if (bits % 8 != 0) {
    copy_in_units<uint32_t>(to, from, size);
  } else {
    copy_in_units<uint64_t>(to, from, size);
  }
}

// The same for std::fill, which may become a memset.
template <typename T>
void fill_whole_values(T* begin, T* end, T value) {
  if constexpr (is_weakly_ordered && sizeof(T) > 1) {
    for (T* place = begin; place != end; place++) std::atomic_ref(*place).store(value, std::memory_order_relaxed);
  } else {
    std::fill(begin, end, value);
  }
}

}  // namespace vm
