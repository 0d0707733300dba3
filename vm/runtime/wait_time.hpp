#pragma once

#include <chrono>

#include "runtime/program_time.hpp"

namespace vm {

// How long a thread has been kept waiting, in all. Written by that thread, and read while it is stopped.
class WaitTime {
 public:
  using Clock = std::chrono::steady_clock;

  void begin() {
    is_waiting_ = true;
    began_ = program_time();
  }
  void end() {
    ended_ = total();
    is_waiting_ = false;
  }
  void reset() {
    ended_ = {};
    began_ = program_time();
  }
  Clock::duration total() const { return is_waiting_ ? ended_ + (program_time() - began_) : ended_; }

 private:
  Clock::duration ended_{};
  Clock::time_point began_;
  bool is_waiting_ = false;
};

}  // namespace vm
