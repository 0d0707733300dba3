#pragma once

#include <string>
#include <string_view>

#include "object/handle.hpp"

namespace vm {

Handle new_string(std::u16string_view units);
Handle new_string(std::string_view modified_utf8);

// `string` is not null.
int32_t string_length(Handle string);
std::u16string string_units(Handle string);
std::string string_text(Handle string);  // Modified UTF-8.

// The table is weak.
Handle intern_string(Handle string);
Handle intern_string(std::string_view modified_utf8);

}  // namespace vm
