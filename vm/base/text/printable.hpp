#pragma once

#include <string>
#include <string_view>

namespace vm {

// A user's text with its control characters escaped, so that a terminal shows it and does not obey it.
std::string printable(std::string_view text);

}  // namespace vm
