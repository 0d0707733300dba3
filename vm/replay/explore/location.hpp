#pragma once

#include <cstdint>

#include "object/object.hpp"

namespace vm::explore {

// An object, and a field's offset or an element's index. Outside the heap the object is null.
enum class Location : uint64_t { none = 0 };

// Two more indices.
inline constexpr uint32_t lock_index = UINT32_MAX;
inline constexpr uint32_t permit_index = UINT32_MAX - 1;  // Of a thread that parks.

constexpr Location location_in(Ref object, uint32_t index) {
  return static_cast<Location>(static_cast<uint64_t>(object) << 32 | index);
}
constexpr Ref object_of(Location location) { return static_cast<Ref>(static_cast<uint64_t>(location) >> 32); }
constexpr uint32_t index_of(Location location) { return static_cast<uint32_t>(location); }

}  // namespace vm::explore
