#pragma once

#include <span>

#include "launch/options/option_table.hpp"

namespace vm {

// The options of docs/compiler.md.
std::span<const OptionRow> compiler_option_rows();

}  // namespace vm
