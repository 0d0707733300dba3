#pragma once

#include "object/handle.hpp"

namespace vm {

// Reflection.getCallerClass, whose own frame is on top. Null if only native code called the asking method.
Handle caller_class();

}  // namespace vm
