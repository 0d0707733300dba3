#pragma once

#include <cstdint>

#include "object/object.hpp"

// Numbers for objects, from 1 in the order in which closures ask. They keep nothing alive, and touch no identity hash.
namespace vm {

uint64_t id_of(Ref object);
// Null if there is none, or it has been collected.
Ref object_with_id(uint64_t id);

}  // namespace vm
