#pragma once

#include <string>
#include <vector>

#include "trace/traced.hpp"

// Gives `vm debug` a script, and reads its answers.
namespace vm::test {

using Steps = std::vector<uint64_t>;

inline Command debugger_with(const Scratch& scratch, const std::string& commands) {
  return {in_build("tools/vm"), "debug", "--commands=" + scratch.write("commands", commands)};
}

// One of the programs in prompt_java/.
inline Command in_shop(const Command& words) { return Command{"-cp", in_build("tests/debug")} + words; }

// Standard input is a pipe, which cannot be read twice.
inline Outcome prompted(const std::string& commands, const Command& words, const std::string& input = "") {
  const Scratch scratch;
  return run(Command{"sh", "-c", R"(cat | "$@")", "sh"} + debugger_with(scratch, commands) + words, ".", input);
}

inline Outcome at_till(const std::string& commands) { return prompted(commands, in_shop({"shop.Till"})); }

// The numbers of the steps at which it stopped.
inline Steps steps_of(const Outcome& outcome) {
  Steps numbers;
  for (const std::string& line : lines_of(outcome.output)) {
    if (line.starts_with("Step ")) numbers.push_back(std::stoull(line.substr(5)));
  }
  return numbers;
}

// The file and line of each stop but the first, with spaces between them.
inline std::string places_of(const Outcome& outcome) {
  std::string places;
  for (const std::string& line : lines_of(outcome.output.substr(outcome.output.find("(vm) ") + 1))) {
    if (!line.starts_with("Step ") && !line.starts_with("Tick ")) continue;
    const size_t open = line.rfind('(');
    places += (places.empty() ? "" : " ") + line.substr(open + 1, line.size() - open - 2);
  }
  return places;
}

// All that was said to that command, each time it was given.
inline std::string said_to(const std::string& command, const Outcome& outcome) {
  std::string said;
  bool is_wanted = false;
  for (const std::string& line : lines_of(outcome.output)) {
    if (line.starts_with("(vm) ")) {
      is_wanted = line == "(vm) " + command;
    } else if (is_wanted) {
      said += line + '\n';
    }
  }
  return said;
}

}  // namespace vm::test
