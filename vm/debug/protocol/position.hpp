#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "bytecode/basic_type.hpp"

// Names for times, frames and values that hold in a run and in each of its replays.
namespace vm::debugger {

inline constexpr uint64_t never = UINT64_MAX;

struct Moment {
  enum class Phase : uint8_t {
    bytecode,       // It is about to run.
    thrown,         // It was the latest to run, and an exception is in its first frame.
    reaches_scope,  // That exception has left the library's frames for one in scope.
  };

  auto operator<=>(const Moment&) const = default;

  uint64_t tick = 0;  // The bytecodes of all threads and all methods are numbered from 1.
  Phase phase = Phase::bytecode;
};

struct Position {
  bool is_step() const { return is_in_scope && moment.phase == Moment::Phase::bytecode; }

  Moment moment;
  uint64_t steps = 0;  // Before it, so a step's own number is one more.
  bool is_in_scope = false;
  uint32_t thread = 0;     // From 1, in the order of their first turns.
  uint64_t allocated = 0;  // As heap/births.hpp counts.
};

// In modified UTF-8, as the class file has them.
struct MethodName {
  bool operator==(const MethodName&) const = default;

  std::string holder;  // With slashes.
  std::string name;
  std::string descriptor;
  uint32_t version = 0;  // Of its class, if an agent has given it other code.
};

// A frame as the user counts it: 0 is the thread's newest, and the library's hidden frames are left out.
struct FrameId {
  uint32_t thread = 0;
  uint32_t depth = 0;
};

// A frame for as long as it lives.
struct FrameAddress {
  bool operator==(const FrameAddress&) const = default;

  uint32_t thread = 0;
  uint64_t offset = 0;  // In slots from the start of the thread's Java stack, so a callee's is greater.
};

struct PortableValue {
  BasicType type = BasicType::void_;
  uint64_t bits = 0;  // Of a reference, 0 for null and otherwise one more than the object's birth.
};

}  // namespace vm::debugger
