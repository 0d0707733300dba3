#include "runtime/event.hpp"

#include <utility>

#include "runtime/thread.hpp"

namespace vm {

Deadline deadline_after(int64_t count, std::chrono::nanoseconds unit) {
  constexpr std::chrono::hours century{24 * 365 * 100};
  if (count > century / unit) return {};
  return std::chrono::steady_clock::now() + std::max<int64_t>(count, 0) * unit;
}

void Event::signal() {
  const std::lock_guard lock(mutex_);
  permit_ = true;
  changed_.notify_one();
}

bool Event::wait(Deadline deadline) {
  const SafeRegion safe;
  std::unique_lock lock(mutex_);
  const auto has_permit = [this] { return permit_; };
  if (deadline) {
    changed_.wait_until(lock, *deadline, has_permit);
  } else {
    changed_.wait(lock, has_permit);
  }
  return std::exchange(permit_, false);
}

}  // namespace vm
