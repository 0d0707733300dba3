#include "replay/explore/planner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "replay/explore/draws.hpp"

namespace vm::explore {
namespace {

constexpr uint64_t first_budget = 2'000'000'000;
constexpr uint64_t least_budget = 200'000'000;
constexpr uint64_t budget_factor = 20;
constexpr uint64_t least_patience = 200'000;
constexpr size_t remembered_runs = 64;
// The same timer is set a few ticks earlier or later in another run.
constexpr std::chrono::microseconds timer_margin{100};

// Either every switch point is as likely as any other, or every place. The first is what PCT's odds are stated for, and
// the second keeps a busy loop from drowning a line that runs once.
PlaceVisit draw_visit(Draws& draws, const std::vector<PlaceVisit>& places) {
  if (draws.one_in(2)) {
    const PlaceVisit last = places[draws.below(places.size())];
    return {last.place, static_cast<uint32_t>(1 + draws.below(last.number))};
  }
  uint64_t total = 0;
  for (const PlaceVisit& last : places) total += last.number;
  uint64_t index = draws.below(total);
  auto last = places.begin();
  for (; index >= last->number; ++last) index -= last->number;
  return {last->place, static_cast<uint32_t>(index + 1)};
}

// The change points come from one earlier run.
std::unique_ptr<Strategy> draw_strategy(Draws& draws, const std::deque<std::vector<PlaceVisit>>& recent_places) {
  const uint64_t seed = draws.next();
  if (recent_places.empty()) return make_pos(seed);
  const std::vector<PlaceVisit>& places = recent_places[draws.below(recent_places.size())];
  const auto pct = [&](size_t count, Drop drop) {
    std::vector<PlaceVisit> points;
    while (points.size() < count) points.push_back(draw_visit(draws, places));
    return make_pct(seed, std::move(points), drop);
  };
  // Every thread stops there, as a deadlock of many needs.
  const auto gathering = [&] {
    return make_pct(seed, {{places[draws.below(places.size())].place, PlaceVisit::every}}, Drop::to_bottom);
  };
  switch (draws.below(10)) {
    case 0:
    case 1: return make_pos(seed);
    case 2: return make_random_walk(seed, 1);
    case 3: return make_random_walk(seed, 2U << draws.below(4));
    case 4: return gathering();
    case 5:
    case 6: return pct(1, Drop::by_rank);
    case 7: return pct(2 + draws.below(2), Drop::by_rank);
    case 8: return pct(2, Drop::to_bottom);
    default: return pct(3 + draws.below(3), Drop::to_bottom);
  }
}

}  // namespace

// Early rounds are short, because each finds the switch points of the paths that the one before has opened.
uint64_t Planner::round_size(uint64_t done) {
  constexpr uint64_t largest = 256;
  return done == 0 ? 1 : std::clamp<uint64_t>(done / 8 * 2, 2, largest);
}

uint64_t Planner::budget() const {
  if (given_budget_ != 0) return given_budget_;
  return learned_ == 0 ? first_budget : std::max(least_budget, budget_factor * most_ticks_);
}

Plan Planner::plan_scout() const {
  return {
      .strategy = make_script({}), .races = nullptr, .budget = budget(), .patience = least_patience, .is_shown = true};
}

Plan Planner::plan(uint64_t number) const {
  // The library's generators draw from the seed's own sequence.
  Draws draws(random_at(~seed_, number));
  Plan plan{.strategy = nullptr, .races = races_, .sampling = Sampling(draws.next()), .budget = budget()};
  plan.patience = std::max(least_patience, 2 * length_.value_or(0));
  plan.learns_patience = !length_;
  plan.watches_everything = number < 4 || std::has_single_bit(number);
  plan.hurried_length = hurried_length_;
  plan.grain = number % 16 == 15 ? Grain::finest : number % 4 == 2 ? Grain::fine : Grain::coarse;
  plan.strategy = draw_strategy(draws, places_[static_cast<size_t>(plan.grain)].of_recent_runs);
  return plan;
}

void Planner::learn(const Plan& plan, const Outcome& outcome) {
  learned_++;
  // A run that was busy until a timer ended is far longer than the later ones, in which that is hurried.
  const std::chrono::nanoseconds busy_timer(outcome.longest_busy_timer);
  if (!length_ && busy_timer <= plan.hurried_length.value_or(busy_timer)) length_ = outcome.length;
  most_ticks_ = std::max(most_ticks_, outcome.ticks);
  if (hurried_length_ && busy_timer.count() != 0)
    hurried_length_ = std::max(*hurried_length_, busy_timer + timer_margin);
  // A plan that is kept must see the sites as they were.
  if (races_.use_count() > 1) races_ = std::make_shared<RaceSites>(*races_);
  for (const SiteVisit& visit : outcome.races) races_->add(visit);
  places_[static_cast<size_t>(plan.grain)].learn(outcome, std::min<size_t>(remembered_runs, 1 + learned_ / 2));
}

// A visit that no other thread has ever been ready at, such as one after the last join, would be wasted.
void Planner::Places::learn(const Outcome& outcome, size_t most_runs) {
  for (const auto [place, number] : outcome.contested_places)
    last_contested[place] = std::max(last_contested[place], number);
  std::vector<PlaceVisit> run;
  for (const auto [place, number] : outcome.places) {
    if (last_contested.contains(place)) run.push_back({place, std::min(number, last_contested[place])});
  }
  if (!run.empty()) of_recent_runs.push_back(std::move(run));
  if (of_recent_runs.size() > most_runs) of_recent_runs.pop_front();
}

}  // namespace vm::explore
