#pragma once

#include "object/klass.hpp"

namespace vm {

// Before a class can have instances: marks the methods that it overrides. May stop the world.
void note_overriding(const Klass* klass);

// Supplied by the compiler. Afterwards no code runs that took the method to be final.
void discard_code_that_assumes_final(Method& method);

}  // namespace vm
