// The part of Turns that runs in real time, on a thread of its own.
#include <pthread.h>

#include <algorithm>
#include <csignal>

#include "base/memory/memory_reserve.hpp"
#include "base/os/frozen_process.hpp"
#include "runtime/runtime.hpp"
#include "runtime/turns/turns.hpp"

namespace vm {

void Turns::watch() {
  pthread_setname_np(pthread_self(), "scheduler");
  sigset_t signals;
  sigfillset(&signals);
  sigdelset(&signals, freezing_signal());
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const UnfailingAllocation unfailing("while the scheduler watched the threads");
  for (Lock lock(mutex_); !has_ended_;) {
    const TimePoint now = std::chrono::steady_clock::now();
    watcher_wakes_at_ = next_duty();
    if (watcher_wakes_at_ == no_time) {
      has_duty_.wait(lock);
    } else if (watcher_wakes_at_ > now) {
      has_duty_.wait_until(lock, TimePoint(watcher_wakes_at_));
    } else if (is_stalled()) {
      choose_inspector();
    } else if (holder_ == nullptr) {
      pass_on();
    } else {
      if (!follows_ticks_ && end_due_waits()) hurry_watcher();
      if (has_news_for_holder_) alert_holder(lock);
      if (is_turn_wanted() && next_look_ <= now) look_at_holder(lock);
    }
  }
}

TimePoint Turns::next_duty() const {
  if (has_ended_) return no_time;
  if (is_stalled()) return next_inspection_;
  TimePoint duty = holder_ != nullptr && is_turn_wanted() ? next_look_ : no_time;
  if (timers_.empty()) return duty;
  const auto [deadline, first] = *timers_.begin();
  if (!follows_ticks_) return std::min(duty, deadline);
  return holder_ == nullptr ? first->real_deadline : duty;
}

void Turns::tell_watcher() {
  const TimePoint duty = next_duty();
  if (duty >= watcher_wakes_at_) return;
  watcher_wakes_at_ = duty;
  has_duty_.notify_one();
}

// A thread has become ready from outside.
void Turns::hurry_watcher() {
  has_news_for_holder_ = true;
  next_look_ = TimePoint();
  look_interval_ = shortest_look_interval;
  tell_watcher();
}

// Threads that talk through sockets or pipes block often, so the watcher looks again soon after it has found one.
void Turns::look_at_holder(Lock& lock) {
  look_interval_ = std::min<std::chrono::nanoseconds>(2 * look_interval_, longest_look_interval);
  next_look_ = std::chrono::steady_clock::now() + look_interval_;
  uint64_t lease = lease_;
  if (lease == 0 || holder_ == nullptr) return;
  const NativeStay stay{holder_->task, stay_, is_stay_in_jdk_};
  lock.unlock();
  const bool has_blocked = native_watch_.has_blocked(stay);
  lock.lock();
  if (!has_blocked) return;
  // A native that spins on a JNI function has a new lease at each call.
  if (!stay.is_jdks && stay_ == stay.number && native_watch_.has_computed_long()) lease = lease_;
  if (lease == 0 || has_ended_ || !lease_.compare_exchange_strong(lease, 0)) return;
  look_interval_ = shortest_look_interval;
  next_look_ = std::chrono::steady_clock::now() + look_interval_;
  send_outside(Turn::State::outside);
}

// Only the holder can set its own clock. Where it polls depends on the tier, but such news never repeats anyway.
void Turns::alert_holder(Lock& lock) {
  lock.unlock();
  const std::lock_guard threads_stay(Runtime::get().threads.mutex);
  lock.lock();
  if (!std::exchange(has_news_for_holder_, false) || holder_ == nullptr || holder_->thread == nullptr) return;
  if (holder_->is_contested) return;
  holder_->thread->run_at_next_poll([this] {
    const Lock own(mutex_);
    if (!order_.is_empty()) contest_slice(*holder_);
  });
}

// The watcher is no Java thread, so it lends the turn to the oldest that waits.
void Turns::choose_inspector() {
  next_inspection_ = no_time;
  Turn* oldest = nullptr;
  for (const auto& [cause, turn] : waiters_) {
    if (!turn->is_service && (oldest == nullptr || turn->number < oldest->number)) oldest = turn;
  }
  if (oldest == nullptr) return;
  oldest->is_inspector = true;
  give(*oldest);
}

}  // namespace vm
