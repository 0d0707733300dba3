#pragma once

#include <functional>
#include <string_view>

#include "object/klass.hpp"

// Finds classes among those that are loaded, and never loads one. Names are modified UTF-8.
namespace vm::debugger {

// Arrays and primitive types are left out.
void for_each_loaded_class(const std::function<void(Klass&)>& visit);

// Whether source code could call the class so: `Inner`, `Outer.Inner` and `a.b.Outer$Inner` all fit a/b/Outer$Inner.
bool answers_to(const Klass& klass, std::string_view written);
// The class that code in `context`, which may be null, most likely means. Null if none fits. Throws BadCommand if
// several fit equally well.
Klass* class_written_as(std::string_view written, const Klass* context);
// The nearest class around this one that is loaded, or null.
Klass* loaded_outer_class(const Klass& klass);
// It changes whenever a class is loaded or unloaded.
uint64_t loaded_classes_version();

}  // namespace vm::debugger
