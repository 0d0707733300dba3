#include "opto/code/compiled_frames.hpp"

#include <span>

#include "opto/code/compiled_method.hpp"

namespace vm::opto {

// The innermost inlined method of a compiled frame. Past the oldest frame of a run, the links to its interpreted
// caller.
const Slot* CompiledFrames::read_innermost(Slot* return_slot, Slot* lock_holder, Frame& frame) const {
  if (*return_slot == return_to_interpreter_) return return_slot + 1 + Frame::link_slots;
  const InlinedFrame* inlined = CompiledMethod::of_frame(return_slot).site_of(return_slot).scope;
  frame = {inlined->method, lock_holder, 0, FrameState::compiled, return_slot, inlined};
  return nullptr;
}

const Slot* CompiledFrames::read(FrameAnchor anchor, Frame& frame) const {
  return read_innermost(anchor.frame, Frame::lock_holder_of_run(Frame::java_frame_of_run(anchor.frame)), frame);
}

const Slot* CompiledFrames::step_to_sender(Frame& frame) const {
  const InlinedFrame* caller = frame.inlined->caller;
  if (caller == nullptr) return read_innermost(frame.return_slot + frame.inlined->frame_slots, frame.slots, frame);
  frame.inlined = caller;
  frame.method = caller->method;
  return nullptr;
}

}  // namespace vm::opto
