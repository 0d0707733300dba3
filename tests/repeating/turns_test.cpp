#include <cstdlib>
#include <ctime>
#include <set>

#include "base/build_kind.hpp"
#include "repeating/seeded.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

TEST_CASE("threads interleave in one way in every tier and scope", "[each_release]") {
  const Command program{"Interleaved", GENERATE("race", "daemon")};
  const std::string first = output_of(program);
  for (const char* flag : {"--seed=0", "-Xint", "--no-fold", "--deterministic", "--compile-after=50"}) {
    INFO(flag);
    CHECK(output_of(Command{flag} + program) == first);
  }
  if (is_product) return skip_part(no_tracer);
  for (const char* scope : {"--trace-scope=app", "--trace-scope=all", "--trace-within=Interleaved.work"}) {
    INFO(scope);
    const Outcome counted = seeded(Command{scope, "--count-bytecodes"} + program);
    CHECK(counted.output == first);
    CHECK(seeded(Command{"-Xint", scope, "--count-bytecodes"} + program).errors == counted.errors);
  }
}

TEST_CASE("each seed has its own schedule") {
  std::set<std::string> outputs;
  for (const char* seed : {"--seed=0", "--seed=1", "--seed=18446744073709551615"}) {
    outputs.insert(output_of({seed, "Interleaved", "race"}));
  }
  CHECK(outputs.size() == 3);
}

TEST_CASE("spin loops end") { CHECK(output_of({"Interleaved", "spin"}) == "true\n"); }

TEST_CASE("a slow reader of the output does not change the order") {
  const Command slowly{"sh", "-c", R"("$@" | { sleep 0.5; cat; })", "sh"};
  const Command program{"Interleaved", "chatter"};
  CHECK(difference(run(slowly + seeded_command(program)).output, output_of(program)).empty());
}

TEST_CASE("the library's generators draw from the seed, but SecureRandom and the clock do not", "[each_release]") {
  const std::string first = output_of({"Interleaved", "chance"});
  CHECK(output_of({"-Xcomp", "Interleaved", "chance"}) == first);
  CHECK(output_of({"--schedule=os", "Interleaved", "chance"}) == first);
  CHECK(output_of({"--seed=1", "Interleaved", "chance"}) != first);
  CHECK(output_of({"--clock=steps", "Interleaved", "secure"}) != output_of({"--clock=steps", "Interleaved", "secure"}));
  const std::time_t before = std::time(nullptr);
  CHECK(std::stoll(output_of({"Interleaved", "time"})) >= before);
}

TEST_CASE("SecureRandom takes the same steps whatever it returns", "[each_release]") {
  CHECK(output_of({"Interleaved", "known"}) ==
        run(hotspot() + Command{"-cp", in_build("tests/repeating"), "Interleaved", "known"}).output);
  if (is_product) return skip_part(no_tracer);
  const Command program{"--clock=steps", "--trace-scope=sun.security.*", "--count-bytecodes", "Interleaved", "secure"};
  CHECK(seeded(program).errors == seeded(program).errors);
}

TEST_CASE("service threads run before the program goes on, but cannot hang it", "[each_release]") {
  CHECK(output_of({"Interleaved", "references"}) == "true cleaned\n");
  CHECK(output_of({"Interleaved", "finalizer"}) == "1\n");
}

TEST_CASE("a wrong schedule, clock or seed is refused") {
  const auto [flags, message] = GENERATE(table<Command, std::string>({
      {{"--seed=-1"}, "--seed=-1: this is not a seed"},
      {{"--seed=18446744073709551616"}, "from 0 to 18446744073709551615"},
      {{"--seed=7x"}, "this is not a seed"},
      {{"--schedule=fair"}, "Give turns or os"},
      {{"--clock=wall"}, "Give real or steps"},
      {{"--clock=steps", "--schedule=os"}, "--clock=steps needs threads that take turns"},
  }));
  const Outcome outcome = seeded(flags + Command{"Interleaved", "spin"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.errors, Contains(message));
}

}  // namespace
}  // namespace vm::test
