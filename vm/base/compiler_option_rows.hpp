#pragma once

#include <span>

#include "base/option_table.hpp"

namespace vm {

// The options of docs/compiler.md.
std::span<const OptionRow> compiler_option_rows();

}  // namespace vm
