#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace vm {

using Deadline = std::optional<std::chrono::steady_clock::time_point>;

// Saturates, so that a huge time means no limit.
Deadline deadline_after(int64_t count, std::chrono::nanoseconds unit);

// One permit for one waiting thread.
class Event {
 public:
  void signal();
  // Takes the permit, letting safepoints pass meanwhile. False if the deadline came first.
  bool wait(Deadline deadline = {});

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool permit_ = false;
};

}  // namespace vm
