#pragma once

#include <cstddef>
#include <cstdint>

#include "arch/macro_assembler.hpp"
#include "object/object.hpp"

// How generated code addresses the VM's own data.
namespace vm {

inline Address at(Reg base, size_t offset) { return {base, static_cast<int32_t>(offset)}; }
inline Address in_thread(size_t offset) { return at(Reg::thread, offset); }
// `object` holds a Ref.
inline Address in_object(Reg object, uint32_t offset) {
  return {Reg::heap, static_cast<int32_t>(offset), object, ref_shift};
}

}  // namespace vm
