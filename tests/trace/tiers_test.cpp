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

// The first three need only how often each run is taken. The others need the trail.
const Command counted_costs{"--histogram=bytecodes", "--histogram=methods", "--histogram=lines"};
const Command all_costs = counted_costs + Command{"--histogram=pairs", "--profile=/dev/stdout"};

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
    // Only a profile puts frames in the trail.
    for (const Command& costs : {all_costs, Command{"--histogram=pairs"}}) {
      const Command words = costs + Command{scope, "Tiers", "faults"};
      // A trace that does not start at the first step takes each one singly.
      const Outcome single_steps = traced(Command{"--trace-at=2", "--trace-output=/dev/null"} + words);
      CHECK(difference(in_every_tier(words), single_steps.output + single_steps.errors) == "");
    }
  }
}

TEST_CASE("histograms from the counts of runs are those from the trail, however the run ends") {
  for (const Command& words : {Command{"Tiers", "faults"}, Command{"--trace-scope=all", "Tiers", "faults"},
                               Command{"-Xss256k", "Tiers", "overflow"}}) {
    const Outcome from_trail = traced(counted_costs + Command{"--profile=/dev/null"} + words);
    CHECK(difference(in_every_tier(counted_costs + words), from_trail.output + from_trail.errors) == "");
  }
  // The budget ends in the constructor of a fault's exception, part way through a run of the frame below.
  const Command scope{"--trace-scope=Tiers", "--trace-scope=java.lang.Throwable"};
  const Command faults{"Tiers", "faults"};
  const std::vector<uint64_t> steps = step_numbers(traced(scope + Command{"--trace-filter=*.<init>"} + faults).output);
  const Command words = counted_costs + scope + Command{"--max-bytecodes=" + std::to_string(steps.back() - 1)} + faults;
  const std::string expected = traced(Command{"--profile=/dev/null"} + words).errors;
  CHECK_THAT(expected, Contains("at java.lang.Throwable.<init>"));
  for (const Command& tier : tiers()) CHECK(difference(traced(tier + words).errors, expected) == "");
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
