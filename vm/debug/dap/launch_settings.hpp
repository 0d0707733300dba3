#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "debug/dap/request.hpp"

namespace vm::debugger::dap {

// The arguments of `launch`, which docs/editors.md describes.
struct LaunchSettings {
  // Throws BadCommand.
  static LaunchSettings of(const Arguments& launch);

  // Gives this process the folder, the environment and the standard input. Throws BadCommand, and then has changed
  // nothing.
  void enter() const;

  std::vector<std::string> words;  // Of `vm debug`.
  std::string folder;
  std::vector<std::pair<std::string, std::optional<std::string>>> environment;  // Nothing removes the variable.
  std::string input;
  std::vector<std::string> source_paths;
  bool stops_on_entry = false;
  bool stops_at_end = false;
  bool sees_library = false;
  bool never_stops = false;
};

}  // namespace vm::debugger::dap
