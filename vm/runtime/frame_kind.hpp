#pragma once

#include "heap/roots.hpp"
#include "runtime/frames.hpp"

namespace vm {

class FrameSurvey;

struct RestOfRun {
  uint32_t bci = 0;
  uint32_t length = 0;  // In bytecodes.
};

// How to read the frames of one tier. Stack walks, and so the collector, know the tiers only through this.
class FrameKind {
 public:
  // These two fill in `frame`, which is much faster than returning one, and then return null. Where this kind's frames
  // have ended, they return the slots whose links lead to the next frame instead.
  virtual const Slot* read(FrameAnchor anchor, Frame& frame) const = 0;
  virtual const Slot* step_to_sender(Frame& frame) const { return frame.slots; }

  virtual int bci(const Frame& frame) const = 0;
  virtual void visit_roots(const Frame& frame, RootVisitor& visitor) const = 0;
  // The first slot of the Java stack that neither this frame nor an older one uses.
  virtual Slot* stack_top(FrameAnchor anchor) const = 0;
  // For a top frame: what the countdown owes for the bytecodes that have run. It is negative if paid in advance.
  virtual int64_t uncharged(FrameAnchor /*anchor*/) const { return 0; }
  // What is left of the run that the frame has added to a count, if it were to stop here.
  virtual RestOfRun rest_of_run(const Frame& /*frame*/) const { return {}; }
  // The frame's locals and operand stack, laid out as the interpreter has them. Valid until the thread runs on.
  virtual const Slot* values(const Frame& frame) const { return frame.slots; }
  // The same without a clock, where a compiled frame needs `room` for as many slots as the interpreter's has.
  virtual const Slot* values_in(const Frame& frame, Slot* /*room*/) const { return frame.slots; }

  // Before a continuation is frozen. Adds the frame, or a whole run of compiled ones, and returns the slots whose links
  // lead on. It may collect, and throw OutOfMemoryError.
  virtual const Slot* survey(FrameAnchor anchor, FrameSurvey& survey) const;
  // With a clock. The interpreter's frames take the place of all of this kind since the latest call from C++.
  virtual void replace_by_interpreted(Thread& /*thread*/) const {}
  // For a frame that was frozen: it gives way if that was asked of all frames of its code meanwhile.
  virtual void catch_up(const Frame& /*frame*/) const {}

 protected:
  ~FrameKind() = default;
};

// The way from C++ into Java code.
class CallStub {
 public:
  // Runs `method` in `frame`, which holds its links and its arguments. Leaves an exception pending.
  virtual Slot call(Thread& thread, Method* method, Slot* frame) const = 0;
  // The same for the frames of the thread's innermost continuation, which need that room on the native stack.
  virtual Slot resume(Thread& thread, size_t native_slots) const = 0;
  // Once those are back, moves the ones that have been told to leave their code or their streams.
  virtual void update_frames(Thread& thread) const = 0;

 protected:
  ~CallStub() = default;
};

// The tiers fill this in, before any class is loaded. The runtime itself reads the frames of natives, and those that
// have not started. A frame's return address tells which kind its caller is.
struct FrameKinds {
  const FrameKind& of(FrameState state) const;
  bool is_return_to_stream(LowAddress address) const {
    return address != return_to_runtime && address != return_to_compiled;
  }
  // The frame that these links lead to. There is none if C++ made the call.
  FrameAnchor caller_of(const Slot* links) const {
    const FrameAnchor caller = Frame::caller_anchor(links);
    if (is_return_to_stream(caller.position)) return caller;
    if (caller.position == return_to_runtime) return {};
    return {0, FrameState::compiled, caller.frame + Frame::compiled_link_distance};
  }

  const CallStub* call_stub = nullptr;
  LowAddress return_to_runtime = 0;
  const FrameKind* interpreted = nullptr;
  const FrameKind* compiled = nullptr;  // Null without a compiler.
  LowAddress return_to_compiled = 0;
  LowAddress return_to_interpreter = 0;  // In the return slot above the oldest frame of a run.
  bool are_frames_watched = false;       // An agent may want any frame to be on its stack.
};

FrameKinds& frame_kinds();

// Only a frame that is in the middle of a bytecode can owe the countdown anything.
inline int64_t uncharged_at(FrameAnchor top) {
  const FrameState state = top.state;
  const bool may_owe =
      state == FrameState::instruction || state == FrameState::faulted || state == FrameState::compiled;
  return may_owe ? frame_kinds().of(state).uncharged(top) : 0;
}

}  // namespace vm
