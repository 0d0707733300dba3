#pragma once

#include <cstdint>

#include "replay/record/event_log.hpp"
#include "runtime/thread.hpp"
#include "runtime/vm_events.hpp"

namespace vm::replay {

// Logs which thread runs, and from which tick to which. So a replay needs nothing of the scheduler's policy.
class TurnLog {
 public:
  TurnLog(EventLog& log, VmEvents& events);

  void number_thread(Thread& thread);

 private:
  void begin_turn();
  void end_turn(Leaving reason);
  void add_checkpoint();

  EventLog& log_;
  uint64_t threads_ = 0;
  TurnEvent::Cause cause_ = TurnEvent::Cause::waits;  // Of the next switch.
};

}  // namespace vm::replay
