#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "classfile/source_map.hpp"
#include "debug/protocol/location.hpp"
#include "debug/protocol/place.hpp"

// How the engine sends a run forward, and what it hears back.
namespace vm::debugger {

// A breakpoint, a catch or a watch.
struct Trap {
  uint32_t number = 0;
  Place place = {};
  std::optional<Location> watched = {};  // Its object has been allocated.
  std::string condition = {};
  uint64_t ignores = 0;
};

// A bytecode of one thread, in a frame or one of its callers.
struct FrameGoal {
  enum class Depth : uint8_t { any, same_or_less, less };
  enum class Filter : uint8_t {
    in_scope,
    not_hidden,
    anything,
    null_test,   // In that very frame, as the next one is.
    slot_write,  // It fills `slot` of the operand stack. For a call, the bytecode that returns counts in its place.
  };

  FrameAddress frame;
  Depth depth = Depth::same_or_less;
  Filter filter = Filter::anything;
  bool is_by_line = false;
  int32_t slot = 0;
  bool has_left = false;  // Going forward, the frame is gone, so any bytecode that passes the filter will do.
};

// The run goes on until the first of these. What is at the moment where it starts does not count.
struct Quest {
  Moment limit = {never};
  uint64_t step = never;
  std::optional<FrameGoal> goal = {};
  std::vector<Trap> traps = {};
  bool includes_start = false;
  bool catches_in_library = false;
  bool heeds_uncaught = false;
  uint64_t awaited_birth = never;
  uint64_t thrown_birth = never;  // That object is thrown.
  uint64_t milliseconds = never;
  // It passes the goal and the traps, and reports the last one before the limit. It gives up if they are very many.
  bool is_scan = false;
};

// A position, in words.
struct Whereabouts {
  Position position;
  std::string thread_name;
  bool names_thread = false;  // A second thread has taken a step by then, or this one is not the first.
  std::string frame;          // a.b.Tour.run(Tour.java:7)
  uint32_t bci = 0;
  std::string instruction;
  SourceLine source;
  bool is_from_jdk = false;
};

enum class WriteKind : uint8_t {
  written,
  allocated,     // Going back, there is no earlier write: this allocates the object.
  frame_begins,  // Going back, there is no earlier write of that local.
  frame_ends,    // The local is gone, and its watch has been deleted.
};

struct Write {
  WriteKind kind = WriteKind::written;
  PortableValue old_value = {};
  PortableValue new_value = {};
  Whereabouts writer = {};  // In a scan, only its position.
  // If it is set, the bytecode had begun before the quest, in that frame. Its moment has yet to be found.
  std::optional<FrameAddress> earlier = {};
};

// The goal, or traps.
struct Finding {
  Moment moment;
  std::vector<uint32_t> traps = {};  // A watch comes alone.
  std::optional<Write> write = {};
  std::string complaint = {};
};

struct Birth {
  uint64_t tick = 0;   // The latest before it.
  FrameAddress frame;  // The newest that has bytecode.
};

struct RunEnd {
  bool leaves_threads() const { return cause == "deadlock"; }  // They can still be looked at.

  std::string cause;  // One of the words in docs/trace-formats.md.
  int status = 0;
};

struct Arrival {
  enum class Cause : uint8_t { found, limit, time_is_up, gives_up, interrupted, uncaught, born, ended };

  Cause cause = Cause::limit;
  Position position;
  std::optional<Finding> finding = {};
  std::optional<FrameGoal> goal = {};         // For the quest to go on with.
  std::map<uint32_t, uint64_t> ignored = {};  // The hits that each trap has let pass.
  Birth birth = {};
  uint64_t uncaught_birth = never;
  bool is_first_thread_dying = false;
  RunEnd end = {};
  std::vector<std::pair<int, uint8_t>> program_output = {};
};

// From the leader, while it runs: the recording's file has all up to that bytecode.
struct Progress {
  uint64_t tick = 0;
  bool is_answer = false;  // To an AskProgress.
};

}  // namespace vm::debugger
