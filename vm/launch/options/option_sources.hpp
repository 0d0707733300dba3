#pragma once

#include <span>
#include <string>
#include <vector>

#include "launch/options/option_table.hpp"

namespace vm {

struct OptionWord {
  std::string word;
  FlagOrigin origin;
};

// The bytes of the file that the option names. Throws OptionError.
std::string read_options_file(const OptionUse& use);

// All the words for the VM, in HotSpot's order: the file of -XX:Flags, JAVA_TOOL_OPTIONS, `given`, _JAVA_OPTIONS.
// CODELET_OPTIONS, which only this VM reads, comes just before `given`. Each -XX:VMOptionsFile is replaced with what it
// holds. Throws OptionError.
std::vector<OptionWord> gather_options(std::span<const std::string> given);

}  // namespace vm
