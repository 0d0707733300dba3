#include "replay/explore/reducer.hpp"

#include <catch2/catch.hpp>
#include <functional>

#include "explore/model.hpp"
#include "replay/explore/draws.hpp"

namespace vm::test {
namespace {

using explore::Schedule;
using Fails = std::function<bool(const std::string& order)>;

ModelRun first_failure(const Model& model, const Fails& fails, uint64_t seed) {
  for (explore::Draws draws(seed);;) {
    ModelRun run = run_model(model, *explore::make_random_walk(draws.next(), 1));
    if (fails(run.order)) return run;
  }
}

explore::StrategyRunner runner_of(const Model& model, const Fails& fails) {
  return [model, fails](const explore::Strategies& strategies) {
    std::vector<std::optional<Schedule>> taken;
    for (const auto& strategy : strategies) {
      const ModelRun run = run_model(model, *strategy);
      taken.push_back(fails(run.order) ? std::optional(run.schedule) : std::nullopt);
    }
    return taken;
  };
}

TEST_CASE("a lost update is reduced to the one preemption between its read and its write") {
  const Model model{"yyyxXyyy", "yyyXyyy"};
  const Fails fails = [](const std::string& order) { return comes_between(order, 3, '2', 3); };
  const Schedule reduced = explore::reduce(first_failure(model, fails, 1).schedule, runner_of(model, fails));
  CHECK(reduced == Schedule{{0}, {1, explore::Stint::End::is_preempted, 5}, {2}, {1}});
}

TEST_CASE("a reduced schedule still fails, and has at most two preemptions for one window") {
  for (uint64_t seed = 0; seed < 100; seed++) {
    CAPTURE(seed);
    explore::Draws draws(seed);
    const Model model(2 + draws.below(3), std::string(10, 'X'));
    const size_t window = draws.below(9);
    const size_t step = std::clamp<size_t>(window + draws.below(5), 2, 11) - 2;
    const Fails fails = [&](const std::string& order) { return comes_between(order, window, '2', step); };
    const Schedule found = first_failure(model, fails, seed).schedule;
    const Schedule reduced = explore::reduce(found, runner_of(model, fails));
    REQUIRE(fails(run_model(model, *explore::make_script(reduced)).order));
    REQUIRE_FALSE(explore::is_simpler(found, reduced));
    REQUIRE(explore::preemptions_in(reduced) <= 2);
  }
}

TEST_CASE("with no time, the schedule stays as it was found") {
  const Schedule found = run_model({"XXXX", "XXXX"}, *explore::make_random_walk(3, 1)).schedule;
  int calls = 0;
  const auto no_answers = [&](const explore::Strategies& /*strategies*/) {
    calls++;
    return std::vector<std::optional<Schedule>>();
  };
  CHECK(explore::reduce(found, no_answers) == found);
  CHECK(calls == 1);
}

}  // namespace
}  // namespace vm::test
