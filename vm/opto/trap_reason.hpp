#pragma once

#include <cstddef>
#include <cstdint>

namespace vm::opto {

// Why compiled code left for the interpreter. A later compilation does not make the same bet at the same bytecode.
enum class TrapReason : uint8_t {
  unreached,    // A path that the profile had never seen.
  unresolved,   // A reference that was not resolved, or a class that was not initialised.
  fault,        // The instruction throws.
  receiver,     // A call met a class that its profile lacked.
  intrinsic,    // A library method has an unusual case.
  hoisted,      // A check that was moved out of a loop.
  entry_class,  // A local has another class than when the loop was compiled.
  exception,    // A call threw, and its handler was not compiled.
  locks,        // Locks are not released in the order that they were taken.
  forced,       // By --deopt-stress, which teaches nothing.
};

constexpr const char* name_of(TrapReason reason) {
  constexpr const char* names[] = {"unreached", "unresolved",  "fault",     "receiver", "intrinsic",
                                   "hoisted",   "entry class", "exception", "locks",    "forced"};
  return names[static_cast<size_t>(reason)];
}

// How the interpreter goes on from a state.
enum class Resumption : uint8_t {
  before,          // It runs the instruction.
  after,           // The instruction's operands are gone, and its result is on the way.
  after_lock,      // The same, and it is taking one more lock.
  after_prologue,  // The method's own lock is being taken.
  throwing,        // The top of the stack is an exception that the instruction has thrown.
};

}  // namespace vm::opto
