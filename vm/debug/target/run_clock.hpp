#pragma once

#include <map>

#include "debug/protocol/position.hpp"
#include "heap/births.hpp"
#include "runtime/thread.hpp"

namespace vm::debugger {

// What the debugger keeps with a thread. Unless they say otherwise, ticks here are the thread's own.
struct DebuggedThread : Attachment {
  struct Visit {
    uint64_t ticks = never;  // Before the bytecode.
    uint64_t offset = 0;
    uint32_t bci = 0;
    bool is_return = false;
  };

  static DebuggedThread& of(const Thread& thread) { return thread.debug_data.get<DebuggedThread>(); }

  uint32_t number = 0;
  uint64_t counted = 0;    // Up to its latest turn.
  uint64_t last_tick = 0;  // Of the run: the latest that it took before that turn.
  Visit previous;          // The one before `latest`.
  Visit latest;
  uint64_t thrown_at = never;
  bool has_throw_reached_scope = false;
  uint64_t uncaught_birth = never;
};

// Adds the threads' clocks up, and numbers the threads.
class RunClock {
 public:
  explicit RunClock(Births& births) : births_(births) {}

  void begin_turn(Thread& thread);
  void end_thread(Thread& thread);

  // The thread that has the turn, or had it last. Null if that one has ended.
  Thread* holder() const { return holder_; }
  const std::map<uint32_t, Thread*>& threads() const { return threads_; }
  // These two are for the holder, or while it is stopped. They settle its clock.
  uint64_t ticks() const;
  uint64_t last_tick_of_holder() const;

 private:
  void close_turn();

  Births& births_;
  std::map<uint32_t, Thread*> threads_;
  Thread* holder_ = nullptr;
  uint64_t closed_ = 0;
  uint32_t last_number_ = 0;
};

}  // namespace vm::debugger
