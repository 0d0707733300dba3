#pragma once

#include "jdk/objects/array_building.hpp"
#include "jdk/objects/instantiation.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"

// The parts of a class as the Java objects that reflection hands out.
namespace vm {

inline Handle interned_or_null(Symbol text) { return text ? intern_string(text.view()) : Handle(); }

}  // namespace vm
