#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "debug/values/expression.hpp"
#include "object/klass.hpp"

// Reads fields and elements, and says where each is kept. Names are modified UTF-8.
namespace vm::debugger {

inline bool is_object(const TypedValue& value) {
  return value.type == BasicType::reference && value.ref() != Ref::null;
}
inline Klass& class_of(Ref object) { return *Object::at(object)->klass(); }
// Null unless it is a Class object.
Klass* class_mirrored_by(Ref object);

// Declared in `klass` or inherited. The object is an instance of that class.
std::optional<Evaluated> instance_field(Ref object, Klass& klass, std::string_view name);
// Declared in `klass`, or inherited from a class or an interface.
std::optional<Evaluated> static_field(Klass& klass, std::string_view name);
// The index is within the array.
Evaluated array_element(Ref array, size_t index);

// Its own and those that it inherits, static or not.
std::vector<const Field*> reachable_fields(Klass& klass);
// A class's own fields come before the inherited ones that they hide. Those of a Class object are its class's statics.
std::vector<Evaluated> shown_fields(Ref object);

}  // namespace vm::debugger
