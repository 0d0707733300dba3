#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <cstdint>

#include "base/os/thread_activity.hpp"
#include "runtime/program_time.hpp"

namespace vm {

// A stay in native code, between two bytecodes. Calls of JNI functions that run no Java code do not end it.
struct NativeStay {
  pid_t task;
  uint64_t number;
  bool is_jdks;
};

// Decides whether a thread that has the turn in native code is to lose it. The real time that a native takes depends on
// the machine's load, so that alone never counts: the thread must be asleep, or have used the processor for long.
class NativeWatch {
 public:
  // Asked again and again while another thread wants the turn.
  bool has_blocked(const NativeStay& stay);
  // Whether the stay that was last asked about has used the processor for so long that it may be spinning.
  bool has_computed_long() const { return last_processor_time_ - first_processor_time_ > std::chrono::seconds(1); }
  void stop_waiting_for_output() { waits_for_output_ = false; }

 private:
  std::chrono::nanoseconds patience_with(ThreadActivity activity, bool is_jdks) const;

  uint64_t stay_ = 0;
  std::chrono::nanoseconds first_processor_time_{};
  std::chrono::nanoseconds last_processor_time_{};
  TimePoint last_progress_;
  std::atomic<bool> waits_for_output_ = true;
};

}  // namespace vm
