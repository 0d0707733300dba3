// With a clock, no tier shows through the collector.
#include <fstream>

#include "trace/traced.hpp"

namespace vm::test {
namespace {

TEST_CASE("every tier gets the same collections, addresses, references and unloaded classes") {
  const Command parts = GENERATE(Command{"frames", "faults", "handles"}, Command{"references", "finalizers", "cache"},
                                 Command{"unloading", "exhaustion"});
  const Command program = Command{"-Xmx8m", "--count-bytecodes", "--trace-scope=all", "Lifetimes"} + parts;
  const Outcome interpreted = traced(Command{"-Xint"} + program);
  REQUIRE(interpreted.status == 0);
  REQUIRE(lines_of(interpreted.output).size() == parts.size());
  for (const Command& tier : {Command{}, Command{"--no-fold"}, Command{"-Xbatch", "--compile-after=20"},
                              Command{"-Xbatch", "--compile-after=20", "--deopt-stress=3"}}) {
    CAPTURE(parts, tier);
    const Outcome outcome = traced(tier + program);
    CHECK(outcome.output == interpreted.output);
    CHECK(count_in(outcome.errors) == count_in(interpreted.errors));
  }
}

TEST_CASE("a frame whose code loses a class goes on in the interpreter") {
  const Outcome outcome = traced({"--deterministic", "-Xbatch", "--print-compilation", "Lifetimes", "unloading"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output + outcome.errors, Contains("retired: an object or a class that it names has gone"));
}

TEST_CASE("a program that is launched from its source does not see the tier among its VM's options") {
  const Scratch scratch;
  std::ofstream(scratch / "Free.java") << R"(class Free {
    public static void main(String[] args) {
      System.out.println(Runtime.getRuntime().freeMemory() + System.getProperty("java.vm.info"));
    }
  })";
  const Command program = {"--count-bytecodes", "--trace-scope=all", "--clock=steps", "-Xmx64m", scratch / "Free.java"};
  const Outcome usual = run(vm_run() + program);
  const Outcome interpreted = run(vm_run() + Command{"-Xint"} + program);
  CHECK_THAT(usual.output, EndsWith("mixed mode\n"));
  CHECK(interpreted.output == usual.output);
  CHECK(count_in(interpreted.errors) == count_in(usual.errors));
}

}  // namespace
}  // namespace vm::test
