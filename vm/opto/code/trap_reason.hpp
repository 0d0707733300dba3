#pragma once

#include <cstddef>
#include <cstdint>

namespace vm::opto {

// Why an uncommon trap was taken. A later compilation does not repeat that speculation at that bytecode.
enum class TrapReason : uint8_t {
  unreached,    // A path that the profile had never seen.
  unresolved,   // A reference that was not resolved, or a class that was not initialised.
  fault,        // The instruction throws.
  receiver,     // A receiver's class was not in the call's type profile.
  array_class,  // An array that is stored to did not have its declared class.
  intrinsic,    // An intrinsic met a case that it does not handle.
  hoisted,      // A loop predicate failed.
  entry_class,  // At on-stack replacement, a local's class was not the expected one.
  exception,    // A call threw, and its handler was not compiled.
  locks,        // Locks are not released in the order that they were taken.
  forced,       // By --deopt-stress or the clock. It is not recorded.
};

constexpr const char* name_of(TrapReason reason) {
  constexpr const char* names[] = {"unreached", "unresolved",  "fault",     "receiver", "array class", "intrinsic",
                                   "hoisted",   "entry class", "exception", "locks",    "forced"};
  return names[static_cast<size_t>(reason)];
}

// Where the interpreter resumes after deoptimisation, relative to the instruction of a frame state.
enum class Resumption : uint8_t {
  before,          // At the instruction.
  after,           // At the next one. The operands are popped, and the call's result is still to be pushed.
  after_lock,      // At the one after a monitorenter, whose lock the state does not count yet.
  after_prologue,  // At the first one, with the method's own lock, which the state does not count yet.
  throwing,        // In the search for a handler. The exception is on top of the stack.
};

}  // namespace vm::opto
