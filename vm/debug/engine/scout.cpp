#include "debug/engine/scout.hpp"

#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "debug/engine/past.hpp"

namespace vm::debugger {

void Scout::start() {
  std::thread([this] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    trail_until_lost();
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }).detach();
}

// If its replay fails, the next move back fails too, and says why.
void Scout::trail_until_lost() {
  try {
    trail();
  } catch (const RunnerIsLost&) {
    return;
  } catch (const std::exception&) {
    return;
  }
}

void Scout::follow_to(uint64_t tick, bool rests) {
  const std::lock_guard lock(mutex_);
  goal_ = tick - std::min(tick, Past::near);
  leader_rests_ = rests;
  if (!rests && !has_ended_) goals_ahead_.push_back(goal_);
  has_news_.notify_one();
}

// The leader reports about ten times a second, and the scout's own place is known only after each of its legs.
std::chrono::milliseconds Scout::wanted_pause() {
  constexpr size_t allowed_lag = 3;
  constexpr size_t longest_lag = 10;
  constexpr std::chrono::milliseconds for_each_report{60};
  const std::lock_guard lock(mutex_);
  const size_t lag = has_ended_ ? 0 : goals_ahead_.size();
  return for_each_report * (std::clamp(lag, allowed_lag, longest_lag) - allowed_lag);
}

bool Scout::has_checkpoint_near(uint64_t tick) const {
  const std::optional<Position> latest =
      checkpoints_.latest([&](const Position& each) { return each.moment.tick <= tick; });
  return latest && latest->moment.tick + Past::near > tick;
}

void Scout::trail() {
  using Clock = std::chrono::steady_clock;
  std::unique_ptr<Runner> follower;
  Clock::duration work{};  // Since the last checkpoint.
  for (uint64_t tick = 0; checkpoints_.are_possible();) {
    std::unique_lock lock(mutex_);
    has_news_.wait(lock, [&] { return goal_ > tick; });
    const uint64_t goal = goal_;
    lock.unlock();

    const Clock::duration spacing = checkpoints_.spacing();
    const auto is_early_enough = [&](const Position& each) { return each.moment.tick <= goal; };
    if (!follower || checkpoints_.latest(is_early_enough).value_or(Position()).moment.tick > tick + Past::near) {
      follower = checkpoints_.branch(is_early_enough);
      work = {};
    }
    if (follower->position().moment.tick < goal) {
      const Clock::time_point began = Clock::now();
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(spacing - std::min(work, spacing));
      follower->start({.limit = {goal}, .milliseconds = static_cast<uint64_t>(left.count())});
      if (follower->await().value_or(Arrival()).cause == Arrival::Cause::ended) return;
      work += Clock::now() - began;
    }
    tick = follower->position().moment.tick;

    lock.lock();
    while (!goals_ahead_.empty() && goals_ahead_.front() <= tick) goals_ahead_.pop_front();
    const bool has_caught_up = leader_rests_ && tick >= goal_;
    lock.unlock();
    if (work < spacing && (!has_caught_up || has_checkpoint_near(tick))) continue;
    checkpoints_.lay(follower);
    work = {};
  }
}

}  // namespace vm::debugger
