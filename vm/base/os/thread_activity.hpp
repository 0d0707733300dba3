#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <optional>

// What the kernel says of this process's threads.
namespace vm {

enum class ThreadActivity {
  working,     // It runs, or waits only for a processor or a disk.
  waiting,     // It sleeps until another party acts, or a time comes. Or it has ended.
  locking,     // It sleeps for a mutex of the C library, such as the allocator's.
  printing,    // It sleeps until the reader of standard output or standard error makes room.
  unobserved,  // /proc does not say.
};

ThreadActivity activity_of_thread(pid_t thread);
bool thread_blocks_signal(pid_t thread, int number);
// 0 for one that has ended.
std::chrono::nanoseconds processor_time_of_thread(pid_t thread);
std::optional<size_t> thread_count_of_process();

}  // namespace vm
