#pragma once

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "support/compiler_modes.hpp"

namespace vm::test {

inline int number_setting(const char* variable, int otherwise) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::stoi(value) : otherwise;
}

// A method is profiled after `runs` squared calls or rounds, for `runs` more calls, and then tuned.
inline Command tuning_soon(int runs) { return {"-Xint", "--hot-after=" + std::to_string(runs)}; }

// The ways of running this VM that generated methods are compared in. VM_TEST_MODES replaces them, with a semicolon
// between two modes and a space between two flags.
inline std::vector<Command> compared_modes() {
  const char* chosen = std::getenv("VM_TEST_MODES");
  if (chosen == nullptr) return {{"-Xint"}, {"--no-fold"}, tuning_soon(1), tuning_soon(2)};
  std::vector<Command> modes;
  std::istringstream list(chosen);
  for (std::string mode; std::getline(list, mode, ';');) {
    Command& flags = modes.emplace_back();
    std::istringstream words(mode);
    for (std::string flag; words >> flag;) flags.push_back(flag);
  }
  return modes;
}

// A runner names each class before it starts, so this finds one that ended the process too.
inline std::string first_bad_seed(const std::string& ours, const std::string& expected) {
  const size_t agreed = std::mismatch(ours.begin(), ours.end(), expected.begin(), expected.end()).first - ours.begin();
  const size_t name = expected.rfind("Seed", agreed);
  if (name == std::string::npos) return "";
  return expected.substr(name + 4, expected.find_first_of(":\n", name) - name - 4);
}

// The options that find this folder's Java programs.
inline Command generator_classes() { return {"-cp", in_build("tests/generated:") + asm_jar}; }

inline Command quick_hotspot() { return hotspot() + Command{"-XX:TieredStopAtLevel=1"} + generator_classes(); }

}  // namespace vm::test
