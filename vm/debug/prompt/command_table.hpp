#pragma once

#include <span>
#include <string>
#include <string_view>

#include "debug/prompt/dialogue.hpp"

namespace vm::debugger::prompt {

struct CommandRow {
  std::string_view name;
  std::string_view short_name;
  std::string_view argument;  // In brackets if it is optional.
  bool repeats;               // On an empty line.
  void (*obey)(Dialogue& dialogue, const std::string& argument);
  const char* help;
};

std::span<const CommandRow> command_rows();
// What may follow `info`.
std::span<const CommandRow> info_rows();
// By either name. Null if there is none.
const CommandRow* find_row(std::span<const CommandRow> rows, std::string_view name);

// Throws BadCommand.
void obey(Dialogue& dialogue, const std::string& typed);

}  // namespace vm::debugger::prompt
