#pragma once

#include <jni.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "base/memory/memory.hpp"

namespace vm::replay {

// What Java code last saw of the memory outside the heap, or put there. The recorder logs only where the real memory
// differs, whoever has changed it, and a replay has nothing else. Addresses wrap around, so the size is bounded: where
// two share a byte, the recorder just finds more differences.
class ShadowMemory {
 public:
  static constexpr size_t size = 256 * megabyte;
  static constexpr size_t page = 4 * kilobyte;

  uint8_t* at(uint64_t address) const { return bytes_.begin() + address % size; }

  // Calls `visit` with the address and the part of `bytes` for each page.
  template <typename Byte>
  static void for_each_page(uint64_t address, std::span<Byte> bytes, const auto& visit) {
    while (!bytes.empty()) {
      const size_t count = std::min(bytes.size(), page - address % page);
      visit(address, bytes.first(count));
      address += count;
      bytes = bytes.subspan(count);
    }
  }

  // Within one page.
  uint64_t compare_and_exchange(uint64_t address, size_t width, uint64_t expected, uint64_t value) const {
    uint64_t found = 0;
    std::memcpy(&found, at(address), width);
    if (found == expected) std::memcpy(at(address), &value, width);
    return found;
  }

 private:
  Mapping bytes_{size + page};
};

// Calls `visit` with a constant for the sizes of single values, which then need no call of the C library.
void with_size(size_t size, const auto& visit) {
  switch (size) {
    case 1: return visit(std::integral_constant<size_t, 1>());
    case 4: return visit(std::integral_constant<size_t, 4>());
    case 8: return visit(std::integral_constant<size_t, 8>());
    default: return visit(size);
  }
}

// GetDirectBufferAddress, for natives that are not logged. Only ClassLoader.defineClass2 calls it, and gets a copy of
// the class file that lasts until the next.
void* address_of_class_in_buffer(JNIEnv* env, jobject buffer);

}  // namespace vm::replay
