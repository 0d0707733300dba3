#include "runtime/event.hpp"

#include <utility>

#include "runtime/service_threads.hpp"
#include "runtime/thread.hpp"

namespace vm {

Deadline deadline_after(int64_t count, std::chrono::nanoseconds unit) {
  constexpr std::chrono::hours century{24 * 365 * 100};
  if (count > century / unit) return {};
  return std::chrono::steady_clock::now() + std::max<int64_t>(count, 0) * unit;
}

void Event::signal() {
  std::unique_lock lock(mutex_);
  permit_ = true;
  changed_.notify_one();
  if (!note_rest_is_over(this)) return;
  lock.unlock();
  let_service_threads_run();
}

bool Event::wait(Deadline deadline) {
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
