#pragma once

#include <cstdlib>
#include <sstream>

#include "support/compiler_modes.hpp"

namespace vm::test {

inline int number_setting(const char* variable, int otherwise) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::stoi(value) : otherwise;
}

// The ways of running this VM that generated methods are compared in. VM_TEST_MODES replaces them, with a semicolon
// between two modes and a space between two flags.
inline std::vector<Command> compared_modes() {
  const char* chosen = std::getenv("VM_TEST_MODES");
  if (chosen == nullptr) return {{"-Xint"}, {"--no-fold"}, {"-Xint", "--hot-after=1"}};
  std::vector<Command> modes;
  std::istringstream list(chosen);
  for (std::string mode; std::getline(list, mode, ';');) {
    Command& flags = modes.emplace_back();
    std::istringstream words(mode);
    for (std::string flag; words >> flag;) flags.push_back(flag);
  }
  return modes;
}

// The options that find this folder's Java programs.
inline Command generator_classes() { return {"-cp", in_build("tests/generated:") + asm_jar}; }

inline Command quick_hotspot() { return hotspot() + Command{"-XX:TieredStopAtLevel=1"} + generator_classes(); }

}  // namespace vm::test
