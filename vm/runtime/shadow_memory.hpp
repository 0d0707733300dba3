#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "base/memory/memory.hpp"
#include "base/part.hpp"

namespace vm {

// What Java code last saw of the memory outside the heap, or put there. The recorder logs only where the real memory
// differs, whoever has changed it, and a replay has nothing else. Addresses wrap around, so the size is bounded: where
// two share a byte, the recorder just finds more differences.
class ShadowMemory : public Part<ShadowMemory> {
 public:
  static constexpr size_t size = 256 * megabyte;
  static constexpr size_t page = 4 * kilobyte;
  static constexpr size_t widest_value = 8;

  uint8_t* at(uint64_t address) const { return bytes_.begin() + address % size; }

  // Calls `visit` with the address and the part of `bytes` for each page. A single value stays whole, as it does in
  // compiled code, and may reach into the spare page at the end.
  template <typename Byte>
  static void for_each_page(uint64_t address, std::span<Byte> bytes, const auto& visit) {
    const size_t whole = bytes.size() <= widest_value ? widest_value : 0;
    while (!bytes.empty()) {
      const size_t count = std::min(bytes.size(), std::max(page - address % page, whole));
      visit(address, bytes.first(count));
      address += count;
      bytes = bytes.subspan(count);
    }
  }

  uint64_t compare_and_exchange(uint64_t address, size_t width, uint64_t expected, uint64_t value) const {
    uint64_t found = 0;
    std::memcpy(&found, at(address), width);
    if (found == expected) std::memcpy(at(address), &value, width);
    return found;
  }

  // In a replay, the address at which the next event changes a byte, or 0. Compiled code does not read there itself.
  uint64_t awaited = 0;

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

}  // namespace vm
