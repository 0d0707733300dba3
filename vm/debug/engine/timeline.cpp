#include "debug/engine/timeline.hpp"

#include <poll.h>
#include <unistd.h>

#include "debug/engine/zygote.hpp"
#include "debug/protocol/orders_json.hpp"

namespace vm::debugger {
namespace {

// What the next leg of a quest has to know of the last one.
void carry_over(Quest& quest, const Arrival& leg) {
  quest.goal = leg.goal;
  quest.includes_start = false;
  for (Trap& trap : quest.traps) {
    if (const auto passed = leg.ignored.find(trap.number); passed != leg.ignored.end()) trap.ignores -= passed->second;
  }
}

// Another thread sees the leader go, and ends the process.
[[noreturn]] void await_own_end() {
  for (;;) pause();
}

}  // namespace

Timeline::Timeline(Channel leader, Zygote& zygote, size_t checkpoint_memory)
    : past(zygote.take_channel(), checkpoint_memory), zygote_(zygote), leader_(std::move(leader)) {}

Arrival Timeline::begin() {
  OpenFile recording;
  if (!leader_.channel().receive(&recording)) await_own_end();
  past.checkpoints.give_recording(recording);
  scout_.start();
  return lead();
}

std::optional<Arrival> Timeline::await_leader() {
  std::optional<Arrival> arrival;
  try {
    arrival = leader_.await([this] { return past.must_stop(); },
                            [&](const Progress& progress) {
                              past.frontier.moment = std::max(past.frontier.moment, {progress.tick});
                              past.checkpoints.focus_on(progress.tick);
                              scout_.follow_to(progress.tick, progress.is_answer);
                              if (const uint64_t pause = scout_.wanted_pause().count(); pause != 0)
                                leader_.channel().send(Message::of(Pause{pause}));
                            });
  } catch (const RunnerIsLost&) {
    await_own_end();
  }
  is_leader_adrift_ = !arrival;
  if (!arrival) return {};
  past.frontier = arrival->position;
  if (arrival->cause == Arrival::Cause::ended) {
    end_ = arrival->end;
    past.frontier.moment.tick--;
  }
  scout_.follow_to(past.frontier.moment.tick, true);
  program_output_.insert(program_output_.end(), arrival->program_output.begin(), arrival->program_output.end());
  return arrival;
}

// A leader that is blocked is shown at its last bytecode, by a follower.
Arrival Timeline::lead() {
  if (std::optional<Arrival> arrival = await_leader()) return *std::move(arrival);
  past.undisturbed([&] { past.reach({past.frontier.moment}, follower_); });
  past.frontier = position();
  return {.cause = Arrival::Cause::interrupted, .position = position()};
}

void Timeline::hand_over_if_level() {
  if (follower_ && !is_leader_adrift_ && follower_->position().moment == leader_.position().moment) follower_.reset();
}

// Its cause is `limit`, short of the quest's own, if the leader is to go on.
Arrival Timeline::advance_follower(Quest& quest) {
  for (std::map<uint32_t, uint64_t> ignored;;) {
    Arrival leg = past.run(*follower_, quest);
    carry_over(quest, leg);
    for (const auto& [number, count] : ignored) leg.ignored[number] += count;
    if (leg.cause != Arrival::Cause::limit || leg.position.moment >= quest.limit || !is_leader_adrift_) return leg;
    ignored = leg.ignored;
    if (await_leader()) continue;
    leg.cause = Arrival::Cause::interrupted;
    return leg;
  }
}

Arrival Timeline::advance(Quest quest) {
  Arrival behind;
  if (follower_) {
    behind = advance_follower(quest);
    if (behind.cause != Arrival::Cause::limit || behind.position.moment >= quest.limit) {
      hand_over_if_level();
      return behind;
    }
    follower_.reset();
  }
  if (!end_) leader_.start(quest);
  Arrival arrival = end_ ? Arrival{.cause = Arrival::Cause::ended, .position = position(), .end = *end_} : lead();
  for (const auto& [number, count] : behind.ignored) arrival.ignored[number] += count;
  return arrival;
}

Arrival Timeline::go_to(const Destination& destination) {
  const bool is_past =
      destination.is_passed_by(past.frontier) || (destination.is_at(past.frontier) && (end_ || is_leader_adrift_));
  if (is_past || is_leader_adrift_) {
    const Destination known = is_past ? destination : Destination{past.frontier.moment};
    // If the way back is interrupted, the user stays here.
    std::unique_ptr<Runner> other;
    past.reach(known, follower_ && !known.is_passed_by(position()) ? follower_ : other);
    if (other) follower_ = std::move(other);
  } else {
    follower_.reset();
  }
  if (is_past || (!end_ && destination.is_at(position()))) return {.position = position()};
  return advance(destination.quest());
}

std::string Timeline::recover() {
  pollfd state{runner().channel().descriptor(), POLLRDHUP, 0};
  if (poll(&state, 1, 0) > 0) {
    if (!follower_) await_own_end();
    follower_.reset();
  }
  // With no follower to show it, the user has to wait for the leader.
  while (!follower_ && is_leader_adrift_) await_leader();
  return zygote_.take_complaints();
}

void Timeline::quit(int status) {
  zygote_.end_all();
  leader_.channel().send(Message::of(Quit{status}));
  _exit(0);
}

}  // namespace vm::debugger
