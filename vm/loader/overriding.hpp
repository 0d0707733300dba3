#pragma once

#include "object/klass.hpp"

namespace vm {

// Before a class can have instances: marks the methods that it overrides, and if it has a finalizer, the constructors
// that may run on them. May stop the world.
void note_overriding(const Klass* klass);

}  // namespace vm
