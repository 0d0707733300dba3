#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "debug/protocol/quest.hpp"

// What the engine tells a front. Texts are escaped already.
namespace vm::debugger {

struct WriteReport {
  using Kind = WriteKind;

  Kind kind = Kind::written;
  std::string old_value;  // Only if it is written.
  std::string new_value;  // Empty if there is none.
  Whereabouts writer;     // Going back, that is the stop's own. Going forward, the stop comes just after it.
};

struct Stop {
  enum class Cause : uint8_t {
    arrived,
    breakpoint,  // Or a catch, or a watch.
    interrupted,
    uncaught,   // It is where that exception was thrown.
    beginning,  // Going back found nothing, so it is at the first step.
    end,        // Then there are no frames, and `where` has only the position.
  };

  Cause cause = Cause::arrived;
  Whereabouts where;
  std::vector<uint32_t> breakpoints;  // Their numbers, ascending.
  std::optional<WriteReport> write;   // For the first of them, if that is a watch.
  std::string exception;              // Its text, if one is being thrown.
  std::string complaint;              // Why a breakpoint's condition could not be evaluated.
  RunEnd end;
  // For OutputFile::note_foreign_output(): the descriptors that the program has written to, and their last bytes.
  std::vector<std::pair<int, uint8_t>> program_output;
};

// One of the instructions through which a value came.
struct OriginLink {
  Whereabouts where;
  std::string action;  // Such as `read from the field next of a.b.Node#4`.
  bool is_minor =
      false;  // A move on the stack, among locals or through calls, inside the library or its hidden frames.
};

struct Origin {
  std::string subject;            // The expression and its value, or for a fault the operand that caused it.
  std::vector<OriginLink> links;  // The latest first, so the last one made the value.
  std::string remark;             // Empty, or why the chain ends early.
};

}  // namespace vm::debugger
