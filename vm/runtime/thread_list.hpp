#pragma once

#include <mutex>
#include <vector>

#include "heap/roots.hpp"
#include "runtime/thread.hpp"

namespace vm {

// Every Thread. Other layers use Thread::for_each().
struct ThreadList final : RootSource {
  void visit_strong_roots(RootVisitor& visitor) override {
    has_left_out_compiled_frames = false;
    Thread::for_each([&](Thread& thread) { has_left_out_compiled_frames |= thread.visit_roots(visitor); });
  }

  std::recursive_mutex mutex;
  std::vector<Thread*> threads;
  bool has_left_out_compiled_frames = false;  // In the latest visit.
  uint32_t created = 0;
  std::atomic<uint32_t> helpers = 0;  // The VM's threads that are not listed, besides the scheduler's and the signals'.
  bool is_stopping = false;           // A safepoint has begun, so a new thread starts with its poll armed.
  std::atomic<bool> measures_wait_times = false;  // ThreadMXBean's contention monitoring.
};

}  // namespace vm
