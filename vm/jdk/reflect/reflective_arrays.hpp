#pragma once

#include "object/handle.hpp"

// The natives of java.lang.reflect.Array, with their checks.
namespace vm::reflective_array {

int32_t length(Handle array);
Handle get(Handle array, int32_t index);
void set(Handle array, int32_t index, Handle value);
Handle create(Handle component_mirror, int32_t length);

}  // namespace vm::reflective_array
