#pragma once

#include <cstddef>
#include <cstdint>

namespace vm::intrinsic_body {

inline bool starts_inside(const void* place, const void* range, size_t size) {
  return reinterpret_cast<uintptr_t>(place) - reinterpret_cast<uintptr_t>(range) < size;
}

// Whether a loop that goes forwards would write over input that it has yet to read. What comes of that depends on how
// much it does at a step.
inline bool overtakes(const void* out, const void* in, size_t size) {
  return out != in && starts_inside(out, in, size);
}

}  // namespace vm::intrinsic_body
