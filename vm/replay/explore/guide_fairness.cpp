// The part of Guide that says which threads may run next, and which must.
#include <algorithm>
#include <utility>

#include "replay/explore/guide.hpp"

namespace vm::explore {
namespace {

constexpr uint64_t shortest_patience = 20'000;
// The allowance for stalls comes back by this fraction of the time that passes.
constexpr int stall_refill_divisor = 10;
// A sleep promises nothing about the other threads, but a timeout is meant to be long enough for them. So a stall costs
// this many times more while one is near, which is within some longest stalls.
constexpr int cost_near_timeout = 50;
constexpr int stalls_until_near = 10;
constexpr std::chrono::milliseconds latest_waking{15};
// How long threads are busy before a timer is hurried, by the outcome's length.
constexpr uint64_t short_while = 1'000'000;
constexpr uint64_t long_while = 100'000'000;

bool is_sleeping(const Turn& turn) { return turn.as_waiter->first == &turn.thread->sleep_event; }

}  // namespace

void Guide::list_candidates(const Rivals& rivals) {
  const TimePoint before = std::exchange(stall_counted_at_, rivals.now).value_or(rivals.now);
  if (rivals.now > before)
    stall_left_ = std::min(longest_stall_, stall_left_ + (rivals.now - before) / stall_refill_divisor);
  const auto is_timeout = [](const Timers::value_type& timer) { return !is_sleeping(*timer.second); };
  const auto far = rivals.timers.upper_bound(rivals.now + stalls_until_near * longest_stall_);
  stall_cost_ = std::any_of(rivals.timers.begin(), far, is_timeout) ? cost_near_timeout : 1;
  candidates_.clear();
  runners_.clear();
  for (Turn* turn : rivals.ready) add_candidate(*turn);
  for (const auto& [deadline, turn] : rivals.timers) {
    if (!rivals.may_skip_time || deadline - rivals.now > stall_left_ / stall_cost_) break;
    if (!turn->is_service) add_candidate(*turn);
  }
}

void Guide::add_candidate(Turn& turn) {
  candidates_.push_back(&turn);
  runners_.push_back(strand_of(turn).runner);
  runners_.back().is_asleep = turn.timer.has_value();
}

// No thread's own work is longer than the patience. So one that uses it up is waiting in some way, and it shrinks.
std::optional<size_t> Guide::find_overdue(const Rivals& rivals) {
  std::optional<size_t> overdue;
  for (size_t i = 0; i < rivals.ready.size(); i++) {
    Strand& strand = strand_of(*candidates_[i]);
    if (!strand.ready_since) strand.ready_since = outcome_.length;
    const bool has_overslept = strand.wait && rivals.now - strand.wait->deadline > latest_waking;
    const bool has_starved = outcome_.length - *strand.ready_since >= patience_;
    if (overdue || (!has_overslept && !has_starved)) continue;
    overdue = i;
    if (has_starved && !plan_.learns_patience) patience_ = std::max(patience_ / 2, shortest_patience);
  }
  return overdue ? overdue : hurry_timer(rivals);
}

// For a program that keeps busy until a timer ends. Otherwise each of its seconds would take a billion bytecodes.
std::optional<size_t> Guide::hurry_timer(const Rivals& rivals) {
  if (!plan_.hurried_length || rivals.timers.empty() || !rivals.may_skip_time) return std::nullopt;
  Turn& first = *rivals.timers.begin()->second;
  const std::optional<TimedWait>& wait = strand_of(first).wait;
  if (!wait) return std::nullopt;
  const bool is_known = wait->deadline - wait->start <= *plan_.hurried_length;
  if (outcome_.length - wait->start_length < (is_known ? short_while : long_while)) return std::nullopt;
  outcome_.hurried_timers++;
  if (candidates_.size() == rivals.ready.size()) add_candidate(first);
  return rivals.ready.size();
}

void Guide::account_for_timer(const Turn& next, TimePoint now) {
  const std::optional<TimedWait>& wait = strand_of(next).wait;
  if (wait && (next.timer || wait->deadline <= now) && outcome_.length - wait->start_length >= short_while) {
    const std::chrono::nanoseconds length = wait->deadline - wait->start;
    outcome_.longest_busy_timer = std::max<uint64_t>(outcome_.longest_busy_timer, length.count());
  }
  if (!next.timer) return;
  stall_counted_at_ = (*next.timer)->first;
  stall_left_ -= std::min(stall_left_ / stall_cost_, *stall_counted_at_ - now) * stall_cost_;
}

}  // namespace vm::explore
