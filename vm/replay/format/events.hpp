#pragma once

#include <cstdint>
#include <string>

#include "replay/format/coding.hpp"

// Recordings hold the numbers of these enums, so a new member goes last. docs/recording-format.md has the payloads.
namespace vm::replay {

enum class EventKind : uint8_t {
  header,
  end,
  checkpoint,
  // The scheduler.
  turn,
  wait,
  thread_ends,
  thread_attaches,
  // What the VM tells the program.
  number,
  text,
  collection,
  allocation_fails,
  stack_overflows,
  // Native code.
  call,
  result,
  jni,
  array_bytes,
  exception,
  entry,
  printed,
  output,
  memory,
  memory_fault,
};
inline constexpr EventKind last_event_kind = EventKind::memory_fault;

// As in "the recording has ...".
const char* describe(EventKind kind);

struct Event {
  Decoder fields() const { return Decoder(payload); }

  EventKind kind = EventKind::header;
  uint64_t ticks = 0;  // Of the thread that has the turn.
  std::string payload;
};

// Its ticks are those of the thread that loses the turn.
struct TurnEvent {
  enum class Cause : uint8_t { is_outside, is_preempted, yields, waits };  // The last is also for a thread that ends.
  enum class Role : uint8_t {
    ordinary,
    inspector,  // It goes on waiting, and only looks for a deadlock.
    service,    // It is new, and its steps are not counted.
  };

  static TurnEvent of(const Event& event);
  Encoder encoded() const;

  Cause cause = Cause::waits;
  uint64_t thread = 0;  // From 1, in the order in which threads were started or first had the turn.
  uint64_t ticks = 0;
  Role role = Role::ordinary;
};

struct Ending {
  enum class Cause : uint8_t {
    returned,  // From DestroyJavaVM, and then the process exited.
    exit,
    deadlock,
    crash,
    refusal,  // The run went on, but the recording could not.
    cut,      // The file has no `end` event.
    damage,   // The rest of the file cannot be read.
  };

  static Ending of(const Event& event);
  Encoder encoded() const;
  bool is_whole() const { return cause <= Cause::deadlock; }
  // As in "the run ...", if it is whole, and otherwise a sentence about the recording.
  std::string description() const;

  Cause cause = Cause::cut;
  int status = 0;
  uint64_t milliseconds = 0;
  std::string detail = {};  // If it is whole, what the VM printed to standard error as it ended the run.
};

}  // namespace vm::replay
