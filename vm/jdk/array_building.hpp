#pragma once

#include <span>
#include <string>

#include "object/handle.hpp"

namespace vm {

Handle new_array_with(Klass* component, std::span<const Handle> elements);
Handle new_string_array(std::span<const std::string> texts);

}  // namespace vm
