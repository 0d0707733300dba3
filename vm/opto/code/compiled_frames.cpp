#include "opto/code/compiled_frames.hpp"

#include <span>

#include "opto/code/compiled_method.hpp"

namespace vm::opto {

// The innermost inlined method of a compiled frame. Past the oldest frame of a run, the links to its interpreted
// caller.
Frame CompiledFrames::frame_of_return_slot(Slot* return_slot, Slot* lock_holder) const {
  if (*return_slot == return_to_interpreter_) return Frame::links_below(return_slot + 1 + Frame::link_slots);
  const InlinedFrame* inlined = CompiledMethod::of_frame(return_slot).site_of(return_slot).scope;
  return {inlined->method, lock_holder, 0, FrameState::compiled, return_slot, inlined};
}

Frame CompiledFrames::frame_at(FrameAnchor anchor) const {
  return frame_of_return_slot(anchor.frame, Frame::lock_holder_of_run(Frame::java_frame_of_run(anchor.frame)));
}

Frame CompiledFrames::sender(const Frame& frame) const {
  const InlinedFrame* caller = frame.inlined->caller;
  if (caller == nullptr) return frame_of_return_slot(frame.return_slot + frame.inlined->frame_slots, frame.slots);
  return {caller->method, frame.slots, 0, FrameState::compiled, frame.return_slot, caller};
}

// Inlined methods share one frame, so its roots are visited once, for the outermost.
void CompiledFrames::visit_roots(const Frame& frame, RootVisitor& visitor) const {
  if (frame.inlined->caller != nullptr) return;
  CompiledMethod& code = CompiledMethod::of_frame(frame.return_slot);
  code.has_frames = true;
  code.cells.keep_alive(visitor);
  const CodeSite& site = code.site_of(frame.return_slot);
  for (const ValuePlace place : std::span(code.table.places).subspan(site.first_place, site.reference_count)) {
    visitor.visit(*reinterpret_cast<Ref*>(frame.return_slot + place.code));
  }
}

}  // namespace vm::opto
