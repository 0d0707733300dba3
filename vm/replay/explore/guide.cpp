#include "replay/explore/guide.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/random_sequence.hpp"
#include "replay/explore/switch_text.hpp"

namespace vm::explore {
namespace {

// So that threads which only wake each other soon use up a third's patience.
constexpr uint64_t length_of_switch = 500;
// Linking can be far longer than the program, and some of it happens only in the schedule that fails.
constexpr uint64_t vm_work_discount = 64;

Turn& own_turn() { return TurnKeeper::of(Thread::current()); }

}  // namespace

Guide::Guide(const Plan& plan, std::chrono::nanoseconds longest_stall, Turns& turns, Outcome& outcome)
    : plan_(plan),
      longest_stall_(longest_stall),
      turns_(turns),
      outcome_(outcome),
      current_(&strand_of(own_turn())),
      patience_(plan.patience),
      stall_left_(longest_stall) {
  Thread::current().clock.settle();
  current_->counted_ticks = Thread::current().clock.ticks();
  note_turn_begins();
  plan_first_probe();
  turns.follow(*this);
}

Guide::Strand& Guide::strand_of(const Turn& turn) {
  if (by_number_.size() <= turn.number) by_number_.resize(turn.number + 1);
  Strand*& strand = by_number_[turn.number];
  if (strand == nullptr) {
    strand = &strands_.emplace_back();
    strand->runner.id = static_cast<ThreadId>(turn.number);
  }
  return *strand;
}

bool Guide::offer_switch(uint32_t place, Location location, bool writes) {
  visit_ = {place, ++visits_[place]};
  outcome_.switch_points++;
  current_->runner.location = location;
  current_->runner.writes = writes;
  return turns_.offer_switch(own_turn());
}

void Guide::note_start_of(const Thread& child) {
  Strand& parent = strand_of(own_turn());
  strand_of(TurnKeeper::of(child)).runner.id = static_cast<ThreadId>(random_at(parent.runner.id, parent.children++));
}

// The launcher's main thread ends, and goes on at once as the one that ends the VM.
void Guide::note_turn_begins() {
  const Turn& turn = own_turn();
  if (has_left_ == Leaving::ends && !turn.is_service) {
    by_number_.resize(std::max(by_number_.size(), turn.number + 1));
    by_number_[turn.number] = current_;
    current_->counted_ticks = 0;
    has_left_.reset();
  }
  if (plan_.is_shown && &strand_of(turn) == current_) current_->name = quoted_thread_name();
}

void Guide::note_vm_work(bool is_in_it) {
  Strand& own = strand_of(own_turn());
  if (own.is_in_vm_work == is_in_it) return;
  count_ticks(own_turn());
  own.is_in_vm_work = is_in_it;
  if (&own == current_ && probe_) {
    probe_.reset();
    own.idle_at.reset();
  }
  turns_.renew_slice();
}

void Guide::note_turn_ends(Leaving reason) {
  if (reason != Leaving::waits && reason != Leaving::ends) return;
  count_ticks(own_turn());
  if (&strand_of(own_turn()) != current_) return;
  has_left_ = reason;
  if (!plan_.is_shown) return;
  current_->name = quoted_thread_name();
  leaving_text_ = reason == Leaving::ends ? "ends" : stop_text("waits");
}

void Guide::close() {
  if (std::exchange(is_closed_, true)) return;
  outcome_.schedule.push_back({current_->runner.id});
  for (const auto& [place, count] : visits_) outcome_.places.push_back({place, count});
  for (const auto& [place, count] : contested_visits_) outcome_.contested_places.push_back({place, count});
}

void Guide::count_ticks(const Turn& holder) {
  StepClock& clock = holder.thread->clock;
  clock.settle();
  const uint64_t ticks = clock.ticks() - std::exchange(strand_of(holder).counted_ticks, clock.ticks());
  outcome_.ticks += ticks;
  outcome_.length += strand_of(holder).is_in_vm_work ? ticks / vm_work_discount : ticks;
  activity_.store(outcome_.ticks, std::memory_order_relaxed);
}

Turn& Guide::choose_next(const Rivals& rivals) {
  const auto is_current = [&](const Turn* turn) { return &strand_of(*turn) == current_; };
  // A service thread has come between.
  const auto interrupted = std::ranges::find_if(rivals.ready, is_current);
  if (!has_left_ && interrupted != rivals.ready.end()) return **interrupted;

  current_->runner.location = Location::none;
  current_->idle_at.reset();
  const auto timer = std::ranges::find_if(rivals.timers, is_current, &Timers::value_type::second);
  if (timer != rivals.timers.end()) current_->wait = {rivals.now, timer->first, outcome_.length};
  list_candidates(rivals);
  Turn& next = *ask_strategy(Moment::leaves, find_overdue(rivals));
  changes_++;
  hand_over(next, Stint::End::leaves, has_left_ ? leaving_text_ : "blocks in native code", rivals.now);
  return next;
}

Turn* Guide::choose_successor(Turn& holder, Occasion occasion, const Rivals& rivals) {
  count_ticks(holder);
  if (occasion != Occasion::switch_point) current_->runner.location = Location::none;
  if (occasion != Occasion::slice_end) current_->runner.progress++;
  const auto switch_to = [&](Turn* next, Stint::End end, const char* verb) {
    if (next == nullptr) return next;
    if (plan_.is_shown) current_->name = quoted_thread_name();
    hand_over(*next, end, !plan_.is_shown ? "" : verb != nullptr ? stop_text(verb) : preemption_text(), rivals.now);
    return next;
  };

  if (occasion == Occasion::slice_end && has_stopped_working(rivals)) {
    return switch_to(give_way(rivals), Stint::End::leaves, "spins");
  }
  if (occasion == Occasion::slice_end && probe_) return nullptr;
  if (occasion == Occasion::yield && is_yield_probed()) return nullptr;
  list_candidates(rivals);
  if (const std::optional<size_t> overdue = find_overdue(rivals)) {
    return switch_to(ask_strategy(Moment::gives_way, overdue), Stint::End::leaves, "has run for long");
  }
  if (occasion == Occasion::slice_end || candidates_.empty()) return nullptr;
  if (occasion == Occasion::yield) return switch_to(ask_strategy(Moment::yields), Stint::End::yields, "yields");
  return switch_to(ask_strategy(Moment::switch_point), Stint::End::is_preempted, nullptr);
}

uint64_t Guide::next_slice(Turn& holder) {
  count_ticks(holder);
  const auto ticks_until = [&](uint64_t end) { return std::max(end, outcome_.ticks + 1) - outcome_.ticks; };
  const uint64_t longest = std::min(TurnOrder::longest_slice, ticks_until(plan_.budget));
  // Each end of a slice translates the methods around it for single steps.
  if (&strand_of(holder) != current_ || current_->is_in_vm_work) return longest;
  return probe_ ? 1 : std::min({longest, patience_, std::max(next_probe_, outcome_.length + 1) - outcome_.length});
}

Turn* Guide::ask_strategy(Moment moment, std::optional<size_t> overdue) {
  if (moment == Moment::switch_point) contested_visits_[visit_.place] = visit_.number;
  const std::optional<size_t> chosen = plan_.strategy->choose({moment, current_->runner, runners_, visit_, overdue});
  return chosen ? candidates_[*chosen] : nullptr;
}

void Guide::hand_over(Turn& next, Stint::End end, const std::string& text, TimePoint now) {
  if (!is_closed_) {
    outcome_.schedule.push_back({current_->runner.id, end, end != Stint::End::leaves ? current_->runner.progress : 0,
                                 end == Stint::End::is_preempted ? visit_.place : 0});
    if (plan_.is_shown) outcome_.switches.push_back(format("{} {}", current_->name, text));
  }
  account_for_timer(next, now);
  if (current_->idle_at != changes_ || probe_) changes_++;
  outcome_.length += length_of_switch;
  has_left_.reset();
  current_ = &strand_of(next);
  current_->ready_since.reset();
  current_->wait.reset();
  plan_first_probe();
}

}  // namespace vm::explore
