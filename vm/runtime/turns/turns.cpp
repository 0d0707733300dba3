#include "runtime/turns/turns.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "base/format.hpp"
#include "base/memory/memory_reserve.hpp"
#include "base/os/native_thread.hpp"
#include "runtime/turns/spin_loops.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

using TurnState = Turn::State;

constexpr const char* passing_the_turn = "while a thread passed its turn on";

void set_slice(Turn& turn, uint64_t ticks) {
  StepClock& clock = turn.thread->clock;
  turn.slice_end = ticks == StepClock::never ? ticks : clock.ticks() + ticks;
  clock.end_slice_after(ticks);
}

void shorten_slice(Turn& turn, uint64_t ticks) {
  StepClock& clock = turn.thread->clock;
  clock.settle();
  if (clock.ticks() + ticks < turn.slice_end) set_slice(turn, ticks);
}

}  // namespace

Turns::Turns(const ScheduleOptions& wishes) : follows_ticks_(wishes.time_follows_ticks), order_(wishes.seed) {
  const auto body = [](void* self) -> void* {
    static_cast<Turns*>(self)->watch();
    return nullptr;
  };
  if (const int error = start_native_thread(Thread::native_stack_reserve, body, this, &watcher_); error != 0) {
    throw std::runtime_error(
        format("cannot start the scheduler's thread: {}.\n    Raise the limits of `ulimit`.", std::strerror(error)));
  }
}

Turns::~Turns() {
  end_all();
  has_duty_.notify_one();
  pthread_join(watcher_, nullptr);
}

void Turns::add(Thread& thread, bool is_started_by_java) {
  const UnfailingAllocation unfailing(passing_the_turn);
  Turn& turn = thread.turn.get<Turn>(&thread);
  const Lock lock(mutex_);
  turn.number = ++threads_;
  if (!is_started_by_java) return;
  make_ready(turn);
  contest_slice(*holder_);
  tell_watcher();
}

void Turns::attach(Turn& turn) {
  Lock lock(mutex_);
  turn.task = gettid();
  if (turn.number == 1) detached_main_.task = turn.task;
  if (turn.state != TurnState::resting) return await(turn, lock);
  if (turn.task == detached_main_.task) {
    const TurnState state = std::exchange(detached_main_.state, TurnState::resting);
    if (state == TurnState::outside) outsiders_--;
    if (state == TurnState::holding) {
      lease_ = 0;
      give(turn);
      return await(turn, lock);
    }
  }
  lock.unlock();
  come_back(turn);
}

void Turns::make_service(Turn& turn) {
  const UnfailingAllocation unfailing(passing_the_turn);
  const Lock lock(mutex_);
  order_.remove(turn);
  turn.is_service = true;
  order_.add(turn);
}

// The tracer settles a thread's steps as it is destroyed, so no other may run until then.
void Turns::remove(Turn& turn, const std::function<void()>& destroy) {
  Lock lock(mutex_);
  if (holder_ != &turn) {
    order_.remove(turn);
    lock.unlock();
    return destroy();
  }
  count_ticks(turn);
  order_.note_rest(turn);
  const bool is_main = turn.task == detached_main_.task;
  last_holder_ = holder_ = &detached_main_;
  lock.unlock();
  destroy();
  lock.lock();
  if (!is_main) return pass_on();
  detached_main_.state = TurnState::holding;
  stay_++;
  is_stay_in_jdk_ = false;
  lease_ = ++leases_ * 2 + 1;
}

void Turns::end_slice(Turn& turn) {
  const UnfailingAllocation unfailing(passing_the_turn);
  Lock lock(mutex_);
  count_ticks(turn);
  end_due_waits();
  if (guide_ != nullptr) return ask_guide(turn, TurnGuide::Occasion::slice_end, lock);
  if (turn.is_contested && !order_.has_favoured()) turn.preemptions = is_in_spin_loop() ? 0 : turn.preemptions + 1;
  const bool goes_on = order_.is_empty() || (order_.is_favoured(turn) && !order_.has_favoured());
  if (goes_on || has_ended_) return plan_slice(turn);
  switch_from(turn, lock);
}

void Turns::yield(Turn& turn) {
  Lock lock(mutex_);
  count_ticks(turn);
  end_due_waits();
  if (guide_ != nullptr) return ask_guide(turn, TurnGuide::Occasion::yield, lock);
  if (!order_.is_empty() && !has_ended_) switch_from(turn, lock);
}

void Turns::yield_to_services(Turn& turn) {
  Lock lock(mutex_);
  count_ticks(turn);
  if (order_.has_favoured() && !turn.is_service && !has_ended_) switch_from(turn, lock);
}

void Turns::wait(Turn& turn, const void* cause, Deadline deadline, WaitFor reason) {
  Lock lock(mutex_);
  {
    const UnfailingAllocation unfailing(passing_the_turn);
    count_ticks(turn);
    turn.state = TurnState::waiting;
    turn.preemptions = 0;
    turn.wants_lock = reason == WaitFor::lock;
    contenders_ += turn.wants_lock ? 1 : 0;
    turn.as_waiter = waiters_.emplace(cause, &turn);
    if (deadline) turn.timer = timers_.emplace(*deadline, &turn);
    if (deadline && follows_ticks_) turn.real_deadline = std::chrono::steady_clock::now() + (*deadline - time_);
  }
  order_.note_rest(turn);
  pass_on();
  await(turn, lock);
  while (std::exchange(turn.is_inspector, false)) {
    bool wants_another_look = false;
    vm_events().all_threads_wait.post(wants_another_look);
    vm_events().turn_ends.post(Leaving::waits);
    lock.lock();
    pass_on();
    next_inspection_ = wants_another_look ? std::chrono::steady_clock::now() + std::chrono::seconds(1) : no_time;
    await(turn, lock);
  }
}

void Turns::wake(const void* cause) {
  const Lock lock(mutex_);
  for (auto waiter = waiters_.lower_bound(cause); waiter != waiters_.end() && waiter->first == cause;) {
    Turn& turn = *(waiter++)->second;
    const bool wanted_lock = turn.wants_lock;
    end_wait(turn);
    if (wanted_lock) continue;
    contest_slice(*holder_);
    if (order_.is_favoured(turn) && !holder_->is_service) shorten_slice(*holder_, StepClock::margin);
  }
  tell_watcher();
}

void Turns::note_waits_for_lock(Turn& turn) {
  const Lock lock(mutex_);
  if (turn.state != TurnState::waiting || std::exchange(turn.wants_lock, true)) return;
  contenders_++;
  contest_slice(*holder_);
}

void Turns::end_all() {
  const Lock lock(mutex_);
  has_ended_ = true;
}

void Turns::lend(Turn& turn) {
  Thread& thread = *turn.thread;
  const bool has_ticked = std::exchange(turn.ticks_at_native, thread.clock.ticks()) != thread.clock.ticks();
  const bool was_charged = std::exchange(turn.countdown_at_native, thread.countdown) != thread.countdown;
  if (has_ticked || was_charged) stay_.store(stay_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  is_stay_in_jdk_.store(turn.is_in_jdk_native, std::memory_order_relaxed);
  turn.lease = ++leases_ * 2 + 1;
  thread.become_safe();
  lease_.store(turn.lease, std::memory_order_release);
}

void Turns::reclaim(Turn& turn) {
  if (uint64_t lease = turn.lease; lease_.compare_exchange_strong(lease, 0)) return turn.thread->become_running();
  const int natives_error = errno;
  come_back(turn);
  errno = natives_error;
}

void Turns::step_outside(Turn& turn, TurnState state) {
  const Lock lock(mutex_);
  if (uint64_t lease = turn.lease; lease_.compare_exchange_strong(lease, 0)) return send_outside(state);
  if (turn.state != TurnState::outside || state == TurnState::outside) return;
  turn.state = state;
  outsiders_--;
  if (holder_ == nullptr) pass_on();
}

TimePoint Turns::time() {
  const Lock lock(mutex_);
  if (holder_ != nullptr && holder_->thread != nullptr && holder_->thread == Thread::current_or_null()) {
    count_ticks(*holder_);
  }
  return time_;
}

void Turns::pass_time(std::chrono::nanoseconds duration) {
  const Lock lock(mutex_);
  count_ticks(*holder_);
  time_ += duration;
  if (!end_due_waits()) return;
  contest_slice(*holder_);
  tell_watcher();
}

// A tick is a nanosecond. Deoptimisation may have taken one back, and the time never goes back.
void Turns::count_ticks(Turn& turn) {
  StepClock& clock = turn.thread->clock;
  clock.settle();
  const uint64_t ticks = std::max(clock.ticks(), turn.counted_ticks) - turn.counted_ticks;
  turn.counted_ticks += ticks;
  time_ += std::chrono::nanoseconds(ticks);
  order_.charge(turn, ticks);
}

// A thread that has no rival runs without a slice, and so never leaves compiled code for one.
void Turns::plan_slice(Turn& turn) {
  has_news_for_holder_ = false;
  turn.is_contested = !order_.is_empty() || contenders_ != 0 || guide_ != nullptr;
  if (!turn.is_contested) turn.preemptions = 0;
  uint64_t ticks = StepClock::never;
  if (turn.is_contested) ticks = guide_ != nullptr ? guide_->next_slice(turn) : order_.draw_slice(turn);
  if (follows_ticks_ && !timers_.empty()) {
    ticks = std::min<uint64_t>(ticks, std::max((timers_.begin()->first - time_).count(), StepClock::margin));
  }
  set_slice(turn, ticks);
}

void Turns::contest_slice(Turn& turn) {
  if (!std::exchange(turn.is_contested, true)) shorten_slice(turn, order_.draw_slice(turn));
}

void Turns::make_ready(Turn& turn) {
  const UnfailingAllocation unfailing(passing_the_turn);
  turn.state = TurnState::ready;
  order_.add(turn);
}

void Turns::end_wait(Turn& turn) {
  waiters_.erase(turn.as_waiter);
  if (turn.timer) timers_.erase(*std::exchange(turn.timer, std::nullopt));
  contenders_ -= std::exchange(turn.wants_lock, false) ? 1 : 0;
  make_ready(turn);
}

// False if there were none.
bool Turns::end_due_waits() {
  if (timers_.empty()) return false;
  const TimePoint now = follows_ticks_ ? time_ : std::chrono::steady_clock::now();
  const size_t before = timers_.size();
  while (!timers_.empty() && timers_.begin()->first <= now) end_wait(*timers_.begin()->second);
  return timers_.size() != before;
}

Turn& Turns::take_next() { return guide_ == nullptr || order_.has_favoured() ? order_.take_next() : take_guided(); }

void Turns::give(Turn& turn) {
  last_holder_ = holder_ = &turn;
  if (!turn.is_inspector) turn.state = TurnState::holding;
  sem_post(&turn.given);
}

// While a thread is outside, real input may come before a deadline. So time skips no sooner than it would really pass.
void Turns::pass_on() {
  holder_ = nullptr;
  if (has_ended_) return;
  if (follows_ticks_ && order_.is_empty() && !timers_.empty()) {
    const auto [deadline, first] = *timers_.begin();
    if (outsiders_ == 0 || first->real_deadline <= std::chrono::steady_clock::now()) time_ = std::max(time_, deadline);
  }
  end_due_waits();
  if (!order_.is_empty()) give(take_next());
  if (is_stalled()) next_inspection_ = TimePoint();
  tell_watcher();
}

// The holder is in native code, and its lease has been cleared.
void Turns::send_outside(TurnState state) {
  Turn& turn = *holder_;
  if (turn.thread != nullptr) count_ticks(turn);
  turn.state = state;
  outsiders_ += state == TurnState::outside ? 1 : 0;
  pass_on();
}

// Another thread is ready. It is chosen before this one joins the queue.
void Turns::switch_from(Turn& turn, Lock& lock) {
  Turn& next = take_next();
  make_ready(turn);
  give(next);
  tell_watcher();
  await(turn, lock);
}

void Turns::await(Turn& turn, Lock& lock) {
  Thread& thread = *turn.thread;
  thread.become_safe();
  lock.unlock();
  while (sem_wait(&turn.given) != 0) {
  }
  thread.become_running();
  lock.lock();
  plan_slice(turn);
  lock.unlock();
  vm_events().turn_begins.post();
}

void Turns::come_back(Turn& turn) {
  Lock lock(mutex_);
  if (turn.state == TurnState::outside) outsiders_--;
  // If nobody has run meanwhile, it goes on as if it had never lost the turn.
  if (holder_ == nullptr && last_holder_ == &turn && !has_ended_) {
    holder_ = &turn;
    turn.state = TurnState::holding;
    tell_watcher();
    lock.unlock();
    return turn.thread->become_running();
  }
  make_ready(turn);
  if (holder_ == nullptr) {
    pass_on();
  } else {
    hurry_watcher();
  }
  await(turn, lock);
}

}  // namespace vm
