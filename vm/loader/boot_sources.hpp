#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/symbol.hpp"
#include "loader/class_path.hpp"

namespace vm {

// Where the boot loader's class files come from: --patch-module, the runtime image, and -Xbootclasspath/a.

// Throws std::runtime_error.
void open_boot_sources();
// Only from the modules that were defined to the boot loader, though the image holds others too.
std::optional<FoundClass> read_boot_class(Symbol name);

// The packages of which the boot loader has a class.
std::vector<Symbol> boot_packages();
// A module's URL or a path; none for any other package.
std::optional<std::string> boot_package_location(Symbol package);

}  // namespace vm
