#pragma once

#include <semaphore.h>
#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>

#include "object/attachment.hpp"
#include "runtime/program_time.hpp"

namespace vm {

class Thread;
struct Turn;

// Equal keys keep the order in which they were added, so neither order depends on an address.
using Waiters = std::multimap<const void*, Turn*>;
using Timers = std::multimap<TimePoint, Turn*>;

// What the scheduler keeps for one Java thread.
struct Turn final : Attachment {
  enum class State {
    holding,
    ready,
    waiting,  // For another Java thread, or a deadline.
    outside,  // In native code, from which it may come back at any time.
    resting,  // The same, but only for a signal.
  };

  explicit Turn(Thread* owner) : thread(owner) { sem_init(&given, 0, 0); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() override { sem_destroy(&given); }

  Thread* const thread;
  uint64_t number = 0;  // In the order of creation.
  pid_t task = 0;
  State state = State::resting;
  sem_t given{};  // Posted when the thread gets the turn.
  bool is_service = false;

  uint64_t counted_ticks = 0;  // Those of its clock that the scheduler has added to the time.
  uint64_t slice_end = 0;      // In its clock's ticks.
  uint32_t preemptions = 0;    // In a row, without a wait.
  bool is_contested = false;   // Its slice was set for another thread that wants the turn.

  // While it waits.
  Waiters::iterator as_waiter;
  std::optional<Timers::iterator> timer;
  TimePoint real_deadline;  // When the timer would end by the real clock.
  bool wants_lock = false;
  bool is_inspector = false;  // It has the turn only to post all_threads_wait.

  // In native code. Only the thread itself uses these.
  uint64_t lease = 0;
  bool is_in_jdk_native = false;
  uint64_t ticks_at_native = 0;
  int64_t countdown_at_native = 0;
};

}  // namespace vm
