#pragma once

#include <cstdint>

#include "object/handle.hpp"

namespace vm {

// As copy_array(), for a builtin. If an index is out of bounds, it returns with the exception pending.
void copy_array_or_raise(Handle source, int32_t source_index, Handle target, int32_t target_index, int32_t length);

}  // namespace vm
