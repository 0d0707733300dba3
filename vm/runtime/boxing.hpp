#pragma once

#include <optional>

#include "bytecode/basic_type.hpp"
#include "object/value.hpp"

namespace vm {

// Integer for int, and so on.
Klass* box_class(BasicType type);
// A new Integer, Boolean and so on, not one from the library's caches. A reference is itself, and void is null.
Handle box(BasicType type, Value value);

// The primitive type that `object` is a box of; `reference` for any other object, and for null.
BasicType boxed_type(Handle object);
// `object` is a box of `type`.
Value unbox(Handle object, BasicType type);

// An identity or widening conversion between primitives (JLS 5.1.2), if there is one.
std::optional<Value> widen(Value value, BasicType from, BasicType to);

// A field or an element of any type, at an offset in bytes.
Value load_value(Handle object, size_t offset, BasicType type);
void store_value(Handle object, size_t offset, BasicType type, Value value);

}  // namespace vm
