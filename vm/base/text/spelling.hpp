#pragma once

#include <cstddef>
#include <string_view>

namespace vm {

// How many letters must be added, removed or changed to turn what was typed into a name, whatever their case.
size_t spelling_distance(std::string_view typed, std::string_view name);

}  // namespace vm
