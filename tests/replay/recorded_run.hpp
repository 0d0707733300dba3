#pragma once

#include <catch2/catch.hpp>
#include <filesystem>
#include <string>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace vm::test {

using Catch::Matchers::Contains;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;

inline Command vm_replay() { return {vm_run().front(), "replay"}; }

// The options and the name for one of the programs in java/.
inline Command test_program(const Command& words) {
  const std::string folder = in_build("tests/replay");
  return Command{"-cp", folder, "-Djava.library.path=" + folder} + words;
}

// A run in a folder that is gone before any replay.
struct RecordedRun {
  explicit RecordedRun(const Command& words, const Command& launcher = vm_run(), const std::string& input = "")
      : outcome(run(launcher + Command{"--record=" + file} + words, Scratch().path(), input)) {}

  // It must leave its folder empty.
  Outcome replay(const Command& options = {}) const {
    const Scratch folder;
    Outcome replayed = run(vm_replay() + options + Command{file}, folder.path());
    CHECK(std::filesystem::is_empty(folder.path()));
    return replayed;
  }

  void check_replay(const Command& options = {}) const {
    const Outcome replayed = replay(options);
    CAPTURE(options, outcome.errors, replayed.errors);
    CHECK(!outcome.output.empty());
    CHECK(difference(replayed.output, outcome.output) == "");
    CHECK(difference(replayed.errors, outcome.errors) == "");
    CHECK(replayed.status == outcome.status);
  }

  const Scratch scratch;
  const std::string file = scratch / "run.rec";
  const Outcome outcome;
};

}  // namespace vm::test
