#pragma once

#include <span>
#include <string>

#include "jdk/management/flags.hpp"

// The layouts are HotSpot's, because scripts parse them.
namespace vm {

// -XX:+Name or -XX:Name=value. A list has a word for each item.
std::string flag_as_words(const ManagedFlag& flag);
// One line, with the flags that do not have their defaults.
std::string flags_as_command_line(std::span<const ManagedFlag> flags);
std::string flags_as_table(std::span<const ManagedFlag> flags);

}  // namespace vm
