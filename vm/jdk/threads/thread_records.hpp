#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "object/handle.hpp"
#include "object/known_releases.hpp"

namespace vm {

struct ThreadCounts {
  int64_t started = 0;
  int64_t live = 0;
  int64_t peak = 0;
  int64_t daemons = 0;
  uint64_t bytes_of_ended = 0;  // What the threads that have ended allocated.
};

// Counts platform threads. A virtual one is a daemon that the management beans do not show.
class ThreadCensus {
 public:
  void add(Handle thread_object);
  void remove(Handle thread_object, uint64_t allocated_bytes);
  // Until at most `allowed` threads are alive that are not daemons.
  void wait_for_user_threads(int64_t allowed);
  ThreadCounts counts();
  void reset_peak();

 private:
  std::mutex mutex_;
  std::condition_variable user_thread_ended_;
  ThreadCounts counts_;
};

// What is kept about all java.lang.Threads together.
struct ThreadRecords {
  // Global roots. The system group is the main group's parent.
  const Ref* system_group = nullptr;
  const Ref* main_group = nullptr;
  ThreadCensus census;
  int64_t next_id = *known::first_thread_id;  // The library increments it through Unsafe.
};

}  // namespace vm
