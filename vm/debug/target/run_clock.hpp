#pragma once

#include <map>

#include "debug/protocol/position.hpp"
#include "debug/values/run_thread.hpp"
#include "heap/births.hpp"
#include "runtime/thread.hpp"

namespace vm::debugger {

// What the debugger keeps with a thread. Unless they say otherwise, ticks here are those of the Thread that it runs on.
struct DebuggedThread : Attachment {
  struct Visit {
    uint64_t ticks = never;  // Before the bytecode.
    uint64_t offset = 0;
    uint32_t bci = 0;
    bool is_return = false;
  };

  explicit DebuggedThread(Thread& platform) : thread(platform) {}
  explicit DebuggedThread(Handle virtual_thread) : thread(virtual_thread) {}

  static DebuggedThread& of_platform_thread(Thread& thread) { return thread.debug_data.get<DebuggedThread>(thread); }
  // Of the one that is acting.
  static DebuggedThread& of(Thread& thread) {
    DebuggedThread& own = of_platform_thread(thread);
    return own.mounted != nullptr ? *own.mounted : own;
  }

  RunThread thread;
  DebuggedThread* mounted = nullptr;
  uint32_t number = 0;
  uint64_t counted = 0;    // Up to its latest turn. A virtual thread has its carrier's.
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
  // For a virtual thread, each of these is like a change of turns.
  void mount(Thread& carrier, const ContinuationEntry& entry);
  void unmount(Thread& carrier, bool has_ended);

  // The thread that has the turn, or had it last. Null if that one has ended.
  Thread* holder() const { return holder_; }
  const std::map<uint32_t, const RunThread*>& threads() const { return threads_; }
  // These two are for the holder, or while it is stopped. They settle its clock.
  uint64_t ticks() const;
  uint64_t last_tick_of_holder() const;

 private:
  void close_turn();
  void give_number(DebuggedThread& record);

  Births& births_;
  std::map<uint32_t, const RunThread*> threads_;
  Thread* holder_ = nullptr;
  uint64_t closed_ = 0;
  uint32_t last_number_ = 0;
};

}  // namespace vm::debugger
