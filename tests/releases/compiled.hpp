#pragma once

#include <catch2/catch.hpp>
#include <string>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace vm::test {

inline std::string tested_release() { return std::to_string(tested_jdk().release); }

// With the tested JDK's javac. A class that uses a preview feature is marked so.
inline void compile(const Command& sources, const std::string& folder) {
  const Outcome outcome = run(Command{jdk_tool("javac"), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC",
                                      "--enable-preview", "--release", tested_release(), "-g", "-d", folder} +
                              sources);
  INFO(outcome.errors);
  REQUIRE(outcome.status == 0);
}

// Returns the status of both.
inline int check_like_hotspot(const Command& words, const Command& own_options = {}) {
  const Outcome expected = run(hotspot() + words, Scratch().path());
  const Outcome ours = run(vm_run() + own_options + words, Scratch().path());
  CAPTURE(own_options, words, expected.errors, ours.errors);
  CHECK(!(expected.output + expected.errors).empty());
  CHECK(difference(ours.output, expected.output) == "");
  CHECK(ours.status == expected.status);
  return expected.status;
}

}  // namespace vm::test
