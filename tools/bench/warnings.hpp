#pragma once

#include <string>
#include <vector>

#include "results.hpp"

namespace vm::bench {

// The reasons to doubt the results, a sentence or two each, fit for a terminal.
std::vector<std::string> warnings_about(const Results& results);

}  // namespace vm::bench
