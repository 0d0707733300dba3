#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace vm {

// In the program's time: see program_time.hpp.
using Deadline = std::optional<std::chrono::steady_clock::time_point>;

// Saturates, so that a huge time means no limit.
Deadline deadline_after(int64_t count, std::chrono::nanoseconds unit);

// Why a thread waits. A lock is released by code that cannot start a time slice, so one must be running already.
enum class WaitFor : bool { event, lock };

// One permit for one waiting thread.
class Event {
 public:
  void signal();
  // Takes the permit, letting safepoints pass meanwhile. False if the deadline came first.
  bool wait(Deadline deadline = {}, WaitFor reason = WaitFor::event);
  // The same, for a permit that the collector gives. A replay has other collections.
  bool wait_as_recorded(Deadline deadline);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool permit_ = false;
};

}  // namespace vm
