#pragma once

#include "object/field.hpp"
#include "object/handle.hpp"
#include "object/method.hpp"

namespace vm {

// A new java.lang.reflect.Method or Constructor, or a new Field. These load the types that the member names.
Handle reflected_method(Method* method);
Handle reflected_field(Field* field);
// The member that such an object stands for. These neither link nor initialise its class.
Method* method_of_reflected(Handle method_or_constructor);
Field* field_of_reflected(Handle field);

}  // namespace vm
