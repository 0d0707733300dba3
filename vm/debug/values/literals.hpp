#pragma once

#include <string>
#include <string_view>

#include "trace/frame_values.hpp"

// Java's literals (JLS 3.10). Each `take` function removes one from the front of `rest`, or throws BadCommand.
namespace vm::debugger {

// After a minus sign, the magnitude of the least int or long is allowed.
TypedValue take_number_literal(std::string_view& rest, bool follows_minus);
// A string or a character, from its opening quote.
std::u16string take_quoted_literal(std::string_view& rest);
// With its quotes, and escaped for a terminal.
std::string string_literal_of(std::u16string_view text);

}  // namespace vm::debugger
