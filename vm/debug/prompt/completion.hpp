#pragma once

#include <string>
#include <vector>

#include "debug/prompt/dialogue.hpp"

namespace vm::debugger::prompt {

// What Tab offers for the last word of `line`. A word after which more must come ends with a space.
std::vector<std::string> completions(Dialogue& dialogue, const std::string& line);

}  // namespace vm::debugger::prompt
