// The part of Turns that follows a TurnGuide.
#include <algorithm>
#include <utility>

#include "runtime/turns/turns.hpp"

namespace vm {

void Turns::follow(TurnGuide& guide) {
  {
    const Lock lock(mutex_);
    guide_ = &guide;
  }
  renew_slice();
}

void Turns::renew_slice() {
  const Lock lock(mutex_);
  count_ticks(*holder_);
  plan_slice(*holder_);
}

bool Turns::offer_switch(Turn& turn) {
  const Lock lock(mutex_);
  count_ticks(turn);
  end_due_waits();
  if (!find_successor(turn, TurnGuide::Occasion::switch_point)) return false;
  turn.slice_end = turn.thread->clock.ticks();
  turn.thread->clock.end_slice_after(0);
  return true;
}

void Turns::renumber_tasks(const std::function<pid_t(pid_t)>& new_id) {
  Thread::for_each([&](Thread& thread) {
    const Lock lock(mutex_);
    if (takes_turns(thread)) of(thread).task = new_id(of(thread).task);
  });
  const Lock lock(mutex_);
  detached_main_.task = new_id(detached_main_.task);
}

Rivals Turns::rivals() const { return {order_.others(), timers_, time_, outsiders_ == 0}; }

bool Turns::find_successor(Turn& turn, TurnGuide::Occasion occasion) {
  if (has_ended_ || order_.is_favoured(turn)) return false;
  if (successor_ == nullptr) successor_ = guide_->choose_successor(turn, occasion, rivals());
  if (successor_ != nullptr) skip_to_timer_of(*successor_);
  return successor_ != nullptr;
}

void Turns::ask_guide(Turn& turn, TurnGuide::Occasion occasion, Lock& lock) {
  if (!has_ended_ && (order_.has_favoured() || find_successor(turn, occasion))) return switch_from(turn, lock);
  plan_slice(turn);
}

Turn& Turns::take_guided() {
  Turn& next = successor_ != nullptr ? *std::exchange(successor_, nullptr) : guide_->choose_next(rivals());
  skip_to_timer_of(next);
  order_.remove(next);
  return next;
}

void Turns::skip_to_timer_of(const Turn& turn) {
  if (!turn.timer) return;
  time_ = std::max(time_, (*turn.timer)->first);
  end_due_waits();
}

}  // namespace vm
