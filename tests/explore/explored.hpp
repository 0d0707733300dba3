#pragma once

#include <catch2/catch.hpp>
#include <string>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace vm::test {

using Catch::Matchers::Contains;
using Catch::Matchers::StartsWith;

// Runs `vm explore` on the programs in java/, in a folder of its own.
struct Explored {
  static Command command(const Command& words) {
    return Command{in_build("tools/vm"), "explore", "-cp", in_build("tests/explore")} + words;
  }

  Outcome explore(const Command& words, const std::string& input = "") const {
    return run(command(words), folder.path(), input);
  }
  Outcome replay(const std::string& name) const { return run({in_build("tools/vm"), "replay", name}, folder.path()); }
  bool has_no_files() const { return std::filesystem::is_empty(folder.path()); }

  Scratch folder;
};

}  // namespace vm::test
