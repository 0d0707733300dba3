#include "debug/prompt/arguments.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"
#include "debug/prompt/console.hpp"

namespace vm::debugger::prompt {

FirstWord split_first_word(const std::string& text) {
  const size_t space = std::min(text.find_first_of(" \t"), text.size());
  return {text.substr(0, space), trimmed(text.substr(space))};
}

Conditioned split_condition(const std::string& text) {
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); at++) {
    if (text[at] == '"' && (at == 0 || text[at - 1] != '\\')) is_quoted = !is_quoted;
    const bool begins_word = at == 0 || text[at - 1] == ' ' || text[at - 1] == '\t';
    if (is_quoted || !begins_word || text.compare(at, 2, "if") != 0) continue;
    if (at + 2 < text.size() && text.find_first_of(" \t(", at) != at + 2) continue;
    Conditioned parts{trimmed(text.substr(0, at)), trimmed(text.substr(at + 2))};
    if (parts.condition.empty()) throw BadCommand("a condition must follow the `if`, as in `if n == 0`.");
    return parts;
  }
  return {text, ""};
}

uint64_t number_in(const std::string& argument, uint64_t least, std::optional<uint64_t> if_empty) {
  const std::optional<uint64_t> number = argument.empty() ? if_empty : whole_number(argument);
  if (number && *number >= least) return *number;
  if (argument.empty()) throw BadCommand(format("a whole number from {} up is missing.", least));
  throw BadCommand(format("{} is not a whole number from {} up.", printable(argument), least));
}

}  // namespace vm::debugger::prompt
