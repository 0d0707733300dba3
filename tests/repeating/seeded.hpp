#pragma once

#include <catch2/catch.hpp>
#include <string>

#include "support/process.hpp"

namespace vm::test {

using Catch::Matchers::Contains;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;

// `vm run` on one of the programs in java/, with threads that take turns.
inline Command seeded_command(const Command& words) {
  const std::string folder = in_build("tests/repeating");
  return vm_run() + Command{"--seed=0", "-cp", folder, "-Djava.library.path=" + folder} + words;
}

inline Outcome seeded(const Command& words) { return run(seeded_command(words)); }

inline std::string output_of(const Command& words) {
  const Outcome outcome = seeded(words);
  INFO(outcome.errors);
  REQUIRE(outcome.status == 0);
  return outcome.output;
}

}  // namespace vm::test
