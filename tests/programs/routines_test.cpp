// The VM's own routines for Math, strings and arrays, in the modes that programs_test.cpp does not try.
#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "support/compiler_modes.hpp"
#include "support/process.hpp"

namespace vm::test {
namespace {

std::string output_of_routines(const Command& launcher, const Command& program) {
  const Outcome outcome = run(launcher + Command{"-cp", in_build("tests/programs")} + program);
  CAPTURE(launcher, outcome.errors);
  REQUIRE(outcome.status == 0);
  return outcome.output;
}

TEST_CASE("a Math function gives the same bits however it is reached", "[each_release]") {
  const Command program{"MathFunctions", "all"};
  const std::string expected = output_of_routines(vm_run() + Command{"-Xint"}, program);
  for (const std::string name : {"sin", "cos", "tan", "exp", "log", "log10", "pow"})
    CHECK_THAT(expected, Catch::Contains(name + " is not strict"));
  for (const std::string name : {"cbrt", "tanh"})
    CHECK_THAT(expected, Catch::Contains(name + (tested_jdk().release < 25 ? " is strict" : " is not strict")));

  std::vector<Command> modes{{"--disable=intrinsics"}, {"--deterministic"}, {"--cpu-without=all"}};
  if (has_compiler) modes.push_back(compiling_soon(100));
  for (const Command& mode : modes) {
    CAPTURE(mode);
    CHECK(difference(output_of_routines(vm_run() + mode, program), expected) == "");
  }
}

TEST_CASE("the routines for strings and arrays agree with HotSpot at each width of vector", "[each_release]") {
  const std::string expected = output_of_routines(hotspot(), {"StringRoutines"});
  // The bodies are the same for every release, and a run on 17 of the widest is among the programs.
  const Command modes =
      tested_jdk().release == 17 ? Command{"--cpu-without=avx512", "--cpu-without=all"} : Command{"-Xint"};
  for (const std::string& mode : modes) {
    CAPTURE(mode);
    CHECK(difference(output_of_routines(vm_run() + Command{mode}, {"StringRoutines"}), expected) == "");
  }
}

}  // namespace
}  // namespace vm::test
