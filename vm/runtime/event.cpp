#include "runtime/event.hpp"

#include <utility>

#include "runtime/recording.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/service_threads.hpp"
#include "runtime/thread.hpp"

namespace vm {

Deadline deadline_after(int64_t count, std::chrono::nanoseconds unit) {
  constexpr std::chrono::hours century{24 * 365 * 100};
  if (count > century / unit) return {};
  return program_time() + std::max<int64_t>(count, 0) * unit;
}

void Event::signal() {
  if (current_thread_takes_turns()) {
    permit_ = true;
    return wake_waiters(this);
  }
  std::unique_lock lock(mutex_);
  permit_ = true;
  changed_.notify_one();
  if (!note_rest_is_over(this)) return;
  lock.unlock();
  let_service_threads_run();
}

bool Event::wait_as_recorded(Deadline deadline) {
  if (Recording::exists()) permit_ = recorded(permit_);
  return wait(deadline);
}

bool Event::wait(Deadline deadline, WaitFor reason) {
  // The turn guards the permit. A deadline that has only just passed ends the turn too, or the order would vary.
  if (current_thread_takes_turns()) {
    if (!permit_ && deadline != TimePoint()) wait_without_turn(this, deadline, reason);
    return std::exchange(permit_, false);
  }
  const SafeRegion safe;
  std::unique_lock lock(mutex_);
  const auto has_permit = [this] { return permit_; };
  if (!permit_) note_thread_rests(this);
  if (deadline) {
    changed_.wait_until(lock, *deadline, has_permit);
  } else {
    changed_.wait(lock, has_permit);
  }
  note_rest_is_over(this);
  return std::exchange(permit_, false);
}

}  // namespace vm
