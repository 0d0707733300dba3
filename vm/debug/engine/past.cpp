#include "debug/engine/past.hpp"

#include <algorithm>

namespace vm::debugger {

Arrival Past::run(Runner& follower, Quest quest) const {
  quest.limit = std::min(quest.limit, frontier.moment);
  if (follower.position().moment >= quest.limit && !quest.includes_start)
    return {.position = follower.position(), .goal = quest.goal};
  follower.start(quest);
  const std::optional<Arrival> arrival = follower.await([this] { return must_stop(); });
  if (!arrival || arrival->cause == Arrival::Cause::ended) throw RunnerIsLost();
  return *arrival;
}

Arrival Past::finish(Runner& follower, const Quest& quest) const {
  if (must_stop()) throw Interrupted();
  Arrival arrival = run(follower, quest);
  if (arrival.cause == Arrival::Cause::interrupted) throw Interrupted();
  return arrival;
}

// How many ticks a step takes is judged from the next known position.
Quest Past::next_leg(const Destination& destination, const Position& from) const {
  constexpr uint64_t narrowing = 32;
  Quest leg = destination.quest();
  if (!checkpoints.are_possible()) return leg;
  leg.milliseconds = checkpoints.spacing().count();
  uint64_t& goal = destination.is_step() ? leg.step : leg.limit.tick;
  const uint64_t distance = goal - (destination.is_step() ? from.steps + 1 : from.moment.tick);
  uint64_t nearness = near;
  if (destination.is_step()) {
    const Position next =
        checkpoints.next([&](const Position& each) { return !destination.is_passed_by(each); }).value_or(frontier);
    const uint64_t ticks_a_step =
        (next.moment.tick - from.moment.tick) / std::max<uint64_t>(next.steps - from.steps, 1);
    nearness = std::max<uint64_t>(near / std::max<uint64_t>(ticks_a_step, 1), 1);
  }
  if (distance <= 4 * nearness) return leg;
  goal -= std::max(distance / narrowing, nearness);
  leg.limit.phase = Moment::Phase::bytecode;
  return leg;
}

void Past::reach(const Destination& destination, std::unique_ptr<Runner>& follower) {
  const auto is_early_enough = [&](const Position& each) { return !destination.is_passed_by(each); };
  const uint64_t best = checkpoints.latest(is_early_enough).value_or(Position()).moment.tick;
  if (!follower || !is_early_enough(follower->position()) || follower->position().moment.tick + near < best)
    follower = checkpoints.branch(is_early_enough);
  const auto is_there = [&] {
    const Position& here = follower->position();
    return destination.is_at(here) || destination.is_passed_by(here) || here.moment >= frontier.moment;
  };
  while (!is_there()) {
    finish(*follower, next_leg(destination, follower->position()));
    if (!is_there()) checkpoints.lay(follower);
  }
}

Birth Past::birth_of(uint64_t object) {
  if (const auto known = births_.find(object); known != births_.end()) return known->second;
  const std::unique_ptr<Runner> follower =
      checkpoints.branch([&](const Position& each) { return each.allocated <= object; });
  // Some objects are there before the first bytecode.
  if (follower->position().allocated > object) return births_[object] = {};
  return births_[object] = finish(*follower, {.awaited_birth = object}).birth;
}

Moment Past::first_throw_of(uint64_t exception) {
  std::unique_ptr<Runner> follower;
  reach({{std::max<uint64_t>(birth_of(exception).tick, 1)}}, follower);
  return finish(*follower, {.thrown_birth = exception}).position.moment;
}

}  // namespace vm::debugger
