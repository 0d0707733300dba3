#pragma once

#include <cstdint>
#include <functional>

#include "interp/tos_state.hpp"
#include "object/method.hpp"
#include "runtime/frames.hpp"

namespace vm {

// One bytecode, about to run.
struct Step {
  uint64_t number;  // From 1, over all threads.
  uint32_t thread;  // From 1, in the order of their first steps.
  uint32_t bci;
  const Frame& frame;  // Every value is in its slot, the cached one too.

  Method& method() const { return *frame.method; }
  Instruction instruction() const { return frame.method->code().at(bci); }
};

// Sees the steps of the methods in scope.
class BytecodeClosure {
 public:
  virtual ~BytecodeClosure() = default;

  // Steps before this one are only counted, at nearly full speed. It may move, but only forward, and only in trace().
  virtual uint64_t next_wanted_step() const { return 1; }
  // Calls come one at a time, in the order of their numbers, on the thread that takes the step. It is running, so this
  // may read the heap, but must not allocate there, call Java or wait for another thread.
  virtual void trace(const Step& step) = 0;
};

// Numbers the steps and passes them to a closure. A product build has none.
class BytecodeTracer {
 public:
  using Scope = std::function<bool(const Method&)>;

  // Both come before initialize_interpreter(). With no closure, no hook is generated. The closure is never destroyed.
  static void set_closure(BytecodeClosure* closure);
  static void set_scope(Scope scope);  // By default, the application's methods.

  static BytecodeClosure* closure();
  // The BytecodePrinter for options().trace. Supplied by the trace layer.
  static BytecodeClosure* std_closure();
  static bool is_in_scope(const Method& method);

  // From any thread. Runs `action` with the number of steps so far while no closure runs, unless the trace is finished.
  static void between_steps(const std::function<void(uint64_t steps)>& action);
  // The same, and no closure runs afterwards.
  static void finish(const std::function<void(uint64_t steps)>& last_words);

  // Called by a trace stub when the thread's budget of steps has run out.
  static void trace(TosState state, Slot* cached_value);
};

}  // namespace vm
