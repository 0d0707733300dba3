#pragma once

#include <string>

#include "debug/protocol/place.hpp"

namespace vm::debugger {

// METHOD, METHOD@BCI, FILE:LINE, CLASS:LINE or `exception [CLASS]`. It looks at no class. Throws BadCommand.
Place parse_place(const std::string& text);

}  // namespace vm::debugger
