#pragma once

#include <string>
#include <vector>

#include "debug/places/known_classes.hpp"

namespace vm::debugger {

// As Catalog::complete(). The JDK's names are given only if the program has none that begins so.
std::vector<std::string> complete_place(KnownClasses& classes, const std::string& start, bool wants_only_classes);

}  // namespace vm::debugger
