#include "jdk/threads/thread_records.hpp"

#include <algorithm>

#include "jdk/entry.hpp"
#include "runtime/thread_fields.hpp"

namespace vm {

void ThreadCensus::add(Handle thread_object) {
  if (is_virtual_thread(thread_object)) return;
  const bool is_daemon = is_daemon_thread(thread_object);
  const std::lock_guard lock(mutex_);
  counts_.started++;
  counts_.peak = std::max(counts_.peak, ++counts_.live);
  counts_.daemons += is_daemon ? 1 : 0;
}

void ThreadCensus::remove(Handle thread_object, uint64_t allocated_bytes) {
  const bool is_daemon = is_daemon_thread(thread_object);
  const std::lock_guard lock(mutex_);
  counts_.bytes_of_ended += allocated_bytes;
  if (is_virtual_thread(thread_object)) return;
  counts_.live--;
  counts_.daemons -= is_daemon ? 1 : 0;
  if (is_daemon) return;
  user_thread_ended_.notify_all();
  wake_waiters(this);
}

void ThreadCensus::wait_for_user_threads(int64_t allowed) {
  const auto is_over = [&] { return counts_.live - counts_.daemons <= allowed; };
  if (current_thread_takes_turns()) {
    const RunningScope running;
    while (!is_over()) wait_without_turn(this);
    return;
  }
  std::unique_lock lock(mutex_);
  user_thread_ended_.wait(lock, is_over);
}

ThreadCounts ThreadCensus::counts() {
  const std::lock_guard lock(mutex_);
  return counts_;
}

void ThreadCensus::reset_peak() {
  const std::lock_guard lock(mutex_);
  counts_.peak = counts_.live;
}

}  // namespace vm
