// What Cost.of and --trace-within are charged for, and what a report says was allocated.
#include <map>

#include "base/format.hpp"
#include "support/compiler_modes.hpp"
#include "trace/traced.hpp"

namespace vm::test {
namespace {

using CostsByName = std::map<std::string, std::vector<uint64_t>>;

// The program prints a name and some costs on each line.
CostsByName measured(const Command& words) {
  const Outcome outcome = traced(Command{"--measure-costs"} + words);
  INFO(outcome.errors);
  REQUIRE(outcome.status == 0);
  CostsByName costs;
  for (const std::string& line : lines_of(outcome.output)) {
    std::istringstream fields(line);
    std::string name;
    fields >> name;
    for (uint64_t cost = 0; fields >> cost;) costs[name].push_back(cost);
  }
  return costs;
}

TEST_CASE("an everyday call of the library costs what it does later, in any order and locale") {
  const auto [seed, language, country] =
      GENERATE(table<std::string, std::string, std::string>({{"1", "en", "US"}, {"2", "de", "CH"}, {"3", "ja", "JP"}}));
  const Outcome outcome = traced({"--measure-costs", "--clock=steps", "-Duser.language=" + language,
                                  "-Duser.country=" + country, "Everyday", "3", seed});
  REQUIRE(outcome.status == 0);
  CHECK(lines_of(outcome.output).size() > 60);
  for (const std::string& line : lines_of(outcome.output)) CHECK_THAT(line, StartsWith("even "));
}

TEST_CASE("reflection and method handles cost the same past the library's thresholds") {
  const std::string output =
      traced({"--measure-costs", "Everyday", "300", "1", "invoke", "exact", "construct", "var-handle"}).output;
  CHECK(lines_of(output).size() == 4);
  CHECK_THAT(output, !Contains("UNEVEN"));
}

TEST_CASE("a refund is the same in every tier, whenever collections come") {
  const Command program{"--measure-costs", "Everyday", "3",         "4",     "format", "zone",
                        "proxy",           "bind",     "serialize", "logger"};
  const std::string expected = traced(Command{"-Xint"} + program).output;
  CHECK(lines_of(expected).size() == 6);
  for (const Command& tier : {Command{"--no-fold"}, Command{"--gc-stress=20000"}, compiling_soon(20),
                              compiling_soon(100) + Command{"--deopt-stress=101"}}) {
    CAPTURE(tier);
    CHECK(traced(tier + program).output == expected);
  }
}

TEST_CASE("the caller's own lazy work is never refunded") {
  CostsByName costs = measured({"OwnWork"});
  const uint64_t work = costs["work"].at(0);
  CHECK(costs["work"].at(1) == work);
  for (const char* name : {"field", "memo", "shared-memo", "thread-local", "class-value", "properties"}) {
    CAPTURE(name);
    CHECK(costs[name].at(0) > work);
    CHECK(costs[name].at(1) < 200);
  }
  // A map that the library owns is no cheaper to fill.
  CHECK(costs["library-table"].at(0) > costs["own-table"].at(0) / 100 * 99);
}

TEST_CASE("work is charged wherever it is handed, and other threads' work is not") {
  constexpr uint64_t work = 12'000'000;
  constexpr uint64_t overhead = 100'000;
  const Command ways{"here",     "thread", "new-pool", "old-pool",  "busy-pool", "scheduled",
                     "parallel", "future", "monitor",  "neighbour", "background"};
  const auto check_cost = [&](uint64_t cost) {
    CHECK(cost > work);
    CHECK(cost < work + overhead);
  };
  const Command program = Command{"-Dmeasure=true", "HandedWork"} + ways;
  for (const char* schedule : {"--seed=1", "--seed=2", "--schedule=os"}) {
    CostsByName costs = measured(Command{schedule} + program);
    for (const std::string& way : ways) {
      CAPTURE(schedule, way);
      check_cost(costs[way].at(0));
    }
  }
  CHECK(measured(Command{"--clock=steps", "-Xint"} + program) == measured(Command{"--clock=steps"} + program));
  for (const char* way : {"thread", "old-pool", "parallel", "background"}) {
    CAPTURE(way);
    check_cost(count_of({"--trace-within=HandedWork.gated", "HandedWork", way}));
  }
}

TEST_CASE("a histogram of handed work adds up to its count") {
  for (const Command& tier : {Command{"-Xint"}, compiling_soon(2)}) {
    const std::string report =
        traced(tier + Command{"--trace-within=HandedWork.gated", "--histogram=methods", "HandedWork", "old-pool",
                              "parallel", "future", "busy-pool", "parallel"})
            .errors;
    uint64_t total = 0;
    for (const std::string& line : lines_of(report)) total += line.starts_with(' ') ? std::stoull(line) : 0;
    CHECK(total == count_in(report));
  }
}

TEST_CASE("a budget runs out in the thread that was handed the work") {
  const Outcome outcome = traced(
      {"--trace-within=HandedWork.gated", "--max-bytecodes=50000", "--histogram=methods", "HandedWork", "old-pool"});
  CHECK(outcome.status == 124);
  CHECK(count_in(outcome.errors) == 50000);
  CHECK_THAT(outcome.errors, Contains("ran out in thread \"pool-1-thread-") && Contains("  HandedWork.work(I)V\n"));
}

TEST_CASE("a budget limits the application's initialisers, which take no steps") {
  const auto graded = [](const std::string& budget, const std::string& which) {
    return traced({"--trace-within=*.solve", "--max-bytecodes=" + budget, "--count-bytecodes", "Initialisers", which});
  };
  CHECK(graded("1000", "small").status == 0);
  CHECK(graded("1000", "harness").status == 0);
  CHECK(graded("1000", "large").status == 124);
  CHECK(graded("2000000", "large").status == 0);
  CHECK(count_in(graded("2000000", "large").errors) < 1000);
  for (const char* which : {"endless", "before"}) {
    const Outcome outcome = graded("1000", which);
    CHECK(outcome.status == 124);
    CHECK_THAT(outcome.errors, Contains("ended: budget") && Contains("at Initialisers$Endless.<clinit>") &&
                                   !Contains("matched no method"));
  }
}

TEST_CASE("a report gives exactly what the steps allocated, in every tier") {
  const auto [what, scope, objects, bytes] = GENERATE(table<std::string, std::string, int, int>({
      {"instance", "--trace-scope=app", 1, 24},
      {"array", "--trace-scope=app", 1, 32},
      {"matrix", "--trace-scope=app", 3, 24 + 2 * 32},
      {"clones", "--trace-scope=app", 4, 4 * 24},
      {"clones", "--trace-scope=Allocates$Pair", 1, 24},
      {"clones", "--trace-within=Allocates.make", 4, 4 * 24},
      {"library", "--trace-scope=app", 1, 16},
      {"library", "--trace-within=Allocates.make", 2, 16 + 32},
      {"failure", "--trace-scope=app", 0, 0},
  }));
  constexpr int rounds = 20000;
  for (const Command& tier :
       {Command{"-Xint"}, compiling_soon(200), compiling_soon(200) + Command{"--deopt-stress=101"}}) {
    CAPTURE(what, scope, tier);
    CHECK_THAT(traced(tier + Command{"--count-bytecodes", scope, "Allocates", what, std::to_string(rounds)}).errors,
               EndsWith(format("allocated objects: {}\nallocated bytes: {}\n", objects * rounds, bytes * rounds)));
  }
}

}  // namespace
}  // namespace vm::test
