#pragma once

#include <atomic>
#include <chrono>

namespace vm {

// How long a thread has been kept waiting, in all. Written by that thread, and read while it is stopped.
class WaitTime {
 public:
  using Clock = std::chrono::steady_clock;

  // ThreadMXBean's contention monitoring.
  static inline std::atomic<bool> is_measured = false;

  void begin() {
    is_waiting_ = is_measured.load(std::memory_order_relaxed);
    if (is_waiting_) began_ = Clock::now();
  }
  void end() {
    ended_ = total();
    is_waiting_ = false;
  }
  void reset() {
    ended_ = {};
    began_ = Clock::now();
  }
  Clock::duration total() const { return is_waiting_ ? ended_ + (Clock::now() - began_) : ended_; }

 private:
  Clock::duration ended_{};
  Clock::time_point began_;
  bool is_waiting_ = false;
};

}  // namespace vm
