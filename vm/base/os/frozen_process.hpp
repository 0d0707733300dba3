#pragma once

#include <sys/types.h>

#include <array>
#include <csignal>
#include <functional>
#include <vector>

#include "base/os/open_descriptors.hpp"

namespace vm {

// Stops every other thread of this process for good, and makes copies of the process in which they go on.
//
// fork() copies only the thread that calls it. So a signal's handler stops each of the others and saves its context,
// and in a copy a new task takes that context up, on the same stack and with the same thread-local storage.
//
// No other thread may be starting a thread or be inside malloc. Memory that is mapped shared stays shared. A copy has
// its own position in each file that is open for reading, and shares every other descriptor. While the process is
// frozen, the signals that ask it to end do so at once.
class FrozenProcess {
 public:
  // Gives a thread's id in the copy for the one that it had.
  using NewIds = std::function<pid_t(pid_t)>;

  // Throws std::runtime_error, with the cause, if a thread does not stop.
  FrozenProcess();
  FrozenProcess(const FrozenProcess&) = delete;
  FrozenProcess& operator=(const FrozenProcess&) = delete;

  // As fork(), but the other threads are still stopped.
  pid_t copy() const;
  // That copy leads a process group. It ends with that group when the calling thread does, however that ends.
  pid_t copy_in_own_group() const;
  // In a copy, once. Throws std::runtime_error if a thread cannot be started or a file opened.
  NewIds thaw() const;

  struct StoppedThread;

 private:
  static constexpr std::array plain_signals{SIGHUP, SIGINT, SIGTERM, SIGQUIT, SIGCHLD};

  std::vector<StoppedThread*> threads_;
  std::vector<OpenDescriptor> files_;
  std::array<struct sigaction, plain_signals.size()> handlers_{};
};

// A thread that sleeps is not inside malloc, and holds none of the locks that name their owner by its id. Throws
// std::runtime_error, with the cause, if one of them could not be stopped.
void wait_until_other_threads_sleep();

// A thread that blocks this signal cannot be stopped.
int freezing_signal();

}  // namespace vm
