#pragma once

#include <optional>
#include <string>

#include "debug/protocol/quest.hpp"

// The engine's other messages to a run.
namespace vm::debugger {

// The leader's first message, with the recording's descriptor. The engine passes it on to the zygote.
struct Hello {};
// These two are for a run that is under way, and one that has stopped passes them over.
struct Interrupt {};
struct AskProgress {};
// These two are for the leader. It pauses after its next Progress.
struct Pause {
  uint64_t milliseconds = 0;
};
struct Quit {
  int status = 0;
};
// In place of any answer.
struct Refusal {
  std::string reason;
};

// Makes a checkpoint of a follower.
struct Freeze {
  using Answer = int;  // Its process.
};
// For a checkpoint or the zygote, with a channel. A new follower sends its Arrival there.
struct Branch {};

struct StopView {
  Whereabouts where;
  FrameAddress frame;
  std::string exception;
};

struct AskStop {
  using Answer = StopView;
};

struct AskText {
  using Answer = std::string;
  PortableValue value;
};

// A value whose origin is wanted, and where it is now.
struct Lead {
  std::optional<Location> location;
  PortableValue value;
  std::string text;
};

struct AskLead {
  using Answer = Lead;
  FrameId frame;
  std::string expression;
};

// Why a bytecode threw, or tested for null: asked just before it. `exception` is the class's name.
struct AskCulprit {
  using Answer = Lead;
  std::string exception;
};

// What the current exception is, and the frame in which to look for its cause.
struct FaultView {
  std::string exception;  // The class's name, or empty.
  uint64_t birth = 0;
  FrameAddress frame;
  bool is_explicit = false;  // By athrow.
};

struct AskFault {
  using Answer = FaultView;
};

// A load of a field that has to be run before the field is known.
struct UnresolvedLoad {
  uint32_t bci = 0;
  PortableValue receiver;
  FrameAddress frame;
};

struct Source {
  std::string action;
  bool is_minor = false;
  // Where the value came from, if it was copied, and what was there.
  std::optional<Location> location = {};
  PortableValue value = {};
  bool changes_value = false;  // It was boxed or unboxed.
  bool is_lost = false;        // It was copied, but not by a bytecode.
  std::optional<UnresolvedLoad> unresolved = {};
};

// What the bytecode that is about to run does to that location.
struct AskSource {
  using Answer = Source;
  Location location;
  WriteKind kind = WriteKind::written;
  std::optional<UnresolvedLoad> finished = {};  // In its place, that one.
};

}  // namespace vm::debugger
