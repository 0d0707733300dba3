#include "replay/explore/strategy.hpp"

#include <catch2/catch.hpp>
#include <set>

#include "explore/model.hpp"
#include "replay/explore/draws.hpp"
#include "replay/explore/planner.hpp"
#include "replay/explore/spin_probe.hpp"

namespace vm::test {
namespace {

using explore::Drop;
using explore::Moment;
using explore::Runner;

Model draw_model(explore::Draws& draws) {
  Model model(2 + draws.below(3));
  for (std::string& steps : model) {
    for (size_t left = 1 + draws.below(8); left != 0; left--) steps += "xXyY"[draws.below(4)];
  }
  return model;
}

TEST_CASE("a script preempts where it says, and nowhere past its end") {
  const explore::Schedule script{{0}, {2, explore::Stint::End::is_preempted, 2}, {1}};
  CHECK(run_model({"xxx", "XXX", "yy"}, *explore::make_script(script)).order == "21113322");
}

TEST_CASE("PCT switches only at its change points") {
  const std::string order = run_model({"xxxx", "XXXX"}, *explore::make_pct(1, {{0, 3}}, Drop::by_rank)).order;
  CHECK((order == "11222211" || order == "22111122"));
}

TEST_CASE("any schedule, as a script, takes the same steps in the same order") {
  for (uint64_t seed = 0; seed < 300; seed++) {
    CAPTURE(seed);
    explore::Draws draws(seed);
    const Model model = draw_model(draws);
    const auto strategy = seed % 3 == 0   ? explore::make_pos(seed)
                          : seed % 3 == 1 ? explore::make_random_walk(seed, 2)
                                          : explore::make_pct(seed, {{0, 2}, {0, 5}}, Drop::to_bottom);
    const ModelRun first = run_model(model, *strategy);
    const ModelRun second = run_model(model, *explore::make_script(first.schedule));
    REQUIRE(second.order == first.order);
    REQUIRE(second.schedule == first.schedule);
  }
}

TEST_CASE("PCT finds a bug of depth 2 in at least one run of n times k") {
  const Model model{"yyyyyyyXXyy", "yyyyxy", "yyy"};
  constexpr int threads = 3, steps = 20, runs = 6000;
  int found = 0;
  explore::Draws draws(0);
  for (int i = 0; i < runs; i++) {
    const auto change_point = static_cast<uint32_t>(1 + draws.below(steps));
    const auto strategy = explore::make_pct(draws.next(), {{0, change_point}}, Drop::by_rank);
    found += comes_between(run_model(model, *strategy).order, 7, '2', 4) ? 1 : 0;
  }
  CHECK(found >= runs / (threads * steps));
}

TEST_CASE("partial-order sampling reaches every order of conflicting steps") {
  std::set<std::string> orders;
  for (uint64_t seed = 0; seed < 2000; seed++) orders.insert(run_model({"XXX", "XXX"}, *explore::make_pos(seed)).order);
  CHECK(orders.size() == 20);
}

TEST_CASE("threads that give way take turns, and one that is overdue runs") {
  const uint64_t seed = GENERATE(range(0, 10));
  const auto strategy = explore::make_pct(seed, {}, Drop::by_rank);
  std::vector<Runner> others{{2}, {3}};
  Runner current{1};
  std::set<explore::ThreadId> have_run;
  for (int i = 0; i < 3; i++) {
    std::swap(current, others[strategy->choose({Moment::gives_way, current, others}).value()]);
    have_run.insert(current.id);
  }
  CHECK(have_run.size() == 3);
  CHECK(strategy->choose({Moment::leaves, current, others, {}, 1}) == 1);
}

TEST_CASE("the budget follows the schedules that have passed, unless it is given") {
  explore::Planner chosen(0, 0);
  explore::Planner given(0, 1234);
  const explore::Outcome long_run{.ticks = 1'000'000'000};
  for (explore::Planner* planner : {&chosen, &given}) planner->learn(planner->plan(0), long_run);
  CHECK(chosen.plan(1).budget == 20'000'000'000);
  CHECK(given.plan(1).budget == 1234);
}

TEST_CASE("a plan keeps the races that were known when it was made") {
  explore::Planner planner(0, 0);
  const explore::Plan first = planner.plan(0);
  planner.learn(first, {.races = {{7, 1}}});
  CHECK(first.races->find(7) == nullptr);
  CHECK(planner.plan(1).races->find(7) != nullptr);
}

TEST_CASE("states that repeat have a period") {
  using Values = std::vector<uint64_t>;
  CHECK(explore::shortest_period(Values{1, 2, 1, 1, 2, 1, 1, 2}) == 3);
  CHECK(explore::shortest_period(Values{1, 2, 1, 3}) == 4);
}

}  // namespace
}  // namespace vm::test
