#pragma once

#include "object/klass.hpp"

namespace vm {

// Method.invoke and Constructor.newInstance, after the library's access checks. `arguments` may be null.
Handle invoke_reflected(Handle method, Handle receiver, Handle arguments);
Handle construct_reflected(Handle constructor, Handle arguments);

// These two throw IllegalArgumentException.
Value widen_argument(Value value, BasicType from, BasicType to);
Value unbox_argument(Handle object, BasicType wanted);

}  // namespace vm
