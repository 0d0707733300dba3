#pragma once

#include <string>

#include "results.hpp"

namespace vm::bench {

// The results for a terminal.
std::string table_of(const Results& results);

// Three significant digits, and no exponent.
std::string rounded(double value);

}  // namespace vm::bench
