#pragma once

#include <functional>

#include "base/part.hpp"
#include "bytecode/instruction.hpp"
#include "object/dependencies.hpp"
#include "object/method.hpp"

namespace vm {

class Stream;
class Thread;

// How an agent gets to see bytecodes, in a run without a clock. It is made before the interpreter, and only if an agent
// has asked for that, since compiled code must then keep every local.
//
// Each instruction of a resumable stream can be *wired* to call the observer. A method that has *stops*, such as
// breakpoints, runs only in that stream, and so does every frame of a thread that is observed. All else stays folded or
// compiled.
class FrameObserver : public Part<FrameObserver> {
 public:
  // What these three answer changes only while the world is stopped. The compiler's thread asks too.
  virtual bool has_stops(const Method& method) const = 0;
  virtual bool is_wired(const Method& method, Instruction instruction) const = 0;
  // Compiled code then leaves every throw to the interpreter.
  virtual bool sees_throws() const = 0;

  // Whether compiled frames that the thread's pending exception reaches must go on in the interpreter.
  virtual bool wants_unwinding(Thread& thread) = 0;

  // The rest are for the current thread's top frame. Those that return nothing may reach a safepoint, and all but the
  // last may divert the frame.

  // Whether it must stay in the resumable stream.
  virtual bool holds_top_frame(const Method& method) = 0;
  // In an observed thread, before a method with bytecode starts. True if that has been diverted.
  virtual bool note_call() = 0;
  // For every native. `call` leaves an exception pending, and so does this.
  virtual Slot call_native(Method& method, const std::function<Slot()>& call) = 0;
  // Its end, which a native that has left its continuation reaches by itself. Returns the result.
  virtual Slot note_native_exit(Method& method, Slot slot) = 0;
  // Before a wired instruction.
  virtual void step() = 0;
  // The pending exception has reached the frame. Then it is either caught, or takes the frame off the stack.
  virtual void note_throw() = 0;
  virtual void note_catch(Handle exception) = 0;
  virtual void note_unwinding() = 0;

 protected:
  ~FrameObserver() = default;

  // While the world is stopped, after any of the first three has changed. `changed` have gained or lost their stops.
  static void follow_changes(const MethodSet& changed);
};

inline bool has_stops(const Method& method) {
  return FrameObserver::exists() && FrameObserver::get().has_stops(method);
}

// Makes the stream's instructions match what the observer wants.
void wire_steps(Stream& stream);

}  // namespace vm
