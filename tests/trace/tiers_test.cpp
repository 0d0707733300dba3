// No tier shows in a count, a histogram, a profile, a trace or the program's output.
#include "support/compiler_modes.hpp"
#include "trace/traced.hpp"

namespace vm::test {
namespace {

std::vector<Command> tiers() {
  return {{}, {"--no-fold"}, compiling_soon(2), compiling_soon(20) + Command{"--deopt-stress=101"}};
}

// What the run writes with -Xint, once every other tier has been seen to write the same.
std::string in_every_tier(const Command& words, const std::string& input = "") {
  CAPTURE(words);
  const Outcome expected = traced(Command{"-Xint"} + words, input);
  REQUIRE(expected.status == 0);
  for (const Command& tier : tiers()) {
    CAPTURE(tier);
    const Outcome outcome = traced(tier + words, input);
    CHECK(difference(outcome.output + outcome.errors, expected.output + expected.errors) == "");
  }
  return expected.output + expected.errors;
}

const Command all_costs{"--histogram=bytecodes", "--histogram=pairs", "--histogram=methods", "--histogram=lines",
                        "--profile=/dev/stdout"};

TEST_CASE("the stack overflows at the same call in every tier") {
  for (const char* scope : {"--trace-scope=app", "--trace-scope=all"}) {
    CHECK(count_in(in_every_tier({"--count-bytecodes", "-Xss256k", scope, "Tiers", "overflow"})) > 100000);
  }
}

TEST_CASE("a local that is not read again keeps its object alive in every tier") {
  CHECK_THAT(in_every_tier({"--count-bytecodes", "Tiers", "locals"}), StartsWith("3000\n"));
}

TEST_CASE("a handle whose form is replaced takes the same steps in every tier") {
  CHECK_THAT(in_every_tier({"--histogram=methods", "--trace-scope=all", "Tiers", "handles"}), StartsWith("8997000\n"));
}

TEST_CASE("histograms and the profile from runs are those from single steps") {
  for (const char* scope : {"--trace-scope=app", "--trace-scope=java.util.*", "--trace-within=Tiers.measured"}) {
    const Command words = all_costs + Command{scope, "Tiers", "faults"};
    const Outcome single_steps = traced(Command{"--trace-output=/dev/null"} + words);
    CHECK(difference(in_every_tier(words), single_steps.output + single_steps.errors) == "");
  }
}

TEST_CASE("a trace that starts late shows the same values and exceptions in every tier") {
  const std::string shown =
      in_every_tier({"--trace-at=300000", "--trace-until=302000", "--trace-values", "Tiers", "faults"});
  CHECK(step_numbers(shown) == numbers_from(300000, 302000));
  CHECK_THAT(shown, Contains("before=") && Contains("thrown at") && Contains("caught at"));
}

TEST_CASE("the debugger shows a caller's values, whichever tier it is in") {
  const std::string session = in_every_tier({"--stop-at=300000", "Tiers", "faults"},
                                            "backtrace\nup\nlocals\nstack\nnext\nlocals\nfinish\nquit\n");
  CHECK_THAT(session, Contains("Step 300000 in Tiers.measured") && Contains("before"));
}

}  // namespace
}  // namespace vm::test
