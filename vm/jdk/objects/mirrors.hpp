#pragma once

#include "object/handle.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"

namespace vm {

// For a Class that is an argument, and so may be null. Throws NullPointerException.
inline Klass* klass_of(Handle mirror) { return Klass::of_mirror(require_non_null(mirror)); }

}  // namespace vm
