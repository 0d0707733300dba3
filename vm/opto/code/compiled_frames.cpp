#include "opto/code/compiled_frames.hpp"

#include <span>

#include "base/settings/options.hpp"
#include "opto/code/compiled_method.hpp"

namespace vm::opto {

// The innermost inlined method of a compiled frame. Past the oldest frame of a run, the links to its interpreted
// caller.
const Slot* CompiledFrames::read_innermost(Slot* return_slot, Slot* java_frame, Frame& frame) const {
  if (*return_slot == return_to_interpreter_) return return_slot + 1 + Frame::link_slots;
  const SiteScope* inlined = CompiledMethod::of_frame(return_slot).site_of(return_slot).scope;
  frame = {
      inlined->method, Frame::lock_holder_of_run(java_frame - inlined->advance()), 0, FrameState::compiled, return_slot,
      inlined};
  return nullptr;
}

const Slot* CompiledFrames::read(FrameAnchor anchor, Frame& frame) const {
  return read_innermost(anchor.frame, Frame::java_frame_of_run(anchor.frame), frame);
}

Slot* CompiledFrames::stack_top(FrameAnchor anchor) const {
  Slot* const java_frame = Frame::java_frame_of_run(anchor.frame);
  if (!options().schedule.has_clock) return java_frame;
  const SiteScope& scope = *CompiledMethod::of_frame(anchor.frame).site_of(anchor.frame).scope;
  return java_frame - scope.advance() + scope.java_end - Frame::link_slots;
}

// An unlock calls the runtime with no site, and has been charged for.
int64_t CompiledFrames::uncharged(FrameAnchor anchor) const {
  if (*anchor.frame == return_to_interpreter_) return 0;
  const CodeSite* site = CompiledMethod::of_frame(anchor.frame).find_site(anchor.frame);
  return site != nullptr ? site->scope->uncharged : 0;
}

RestOfRun CompiledFrames::rest_of_run(const Frame& frame) const {
  return static_cast<const SiteScope*>(frame.inlined)->rest_of_run(false);
}

// With a clock, the frame has its own room on the Java stack, which nothing uses.
const Slot* CompiledFrames::values(const Frame& frame) const { return values_in(frame, frame.address()); }

const Slot* CompiledFrames::values_in(const Frame& frame, Slot* room) const {
  const CompiledMethod& code = CompiledMethod::of_frame(frame.return_slot);
  const CodeSite& site = code.site_of(frame.return_slot);
  size_t first_place = site.first_place + site.reference_count;
  const SiteScope* scope = site.scope;
  for (; scope != frame.inlined; scope = scope->outer()) first_place += scope->slot_count;
  code.table.copy_values(*scope, first_place, frame.return_slot, room);
  return room;
}

const Slot* CompiledFrames::step_to_sender(Frame& frame) const {
  const InlinedFrame* caller = frame.inlined->caller;
  if (caller == nullptr)
    return read_innermost(frame.return_slot + frame.inlined->frame_slots, frame.slots + Frame::lock_holder_distance,
                          frame);
  frame.inlined = caller;
  frame.method = caller->method;
  return nullptr;
}

void CompiledFrames::catch_up(const Frame& frame) const {
  const CompiledMethod& code = CompiledMethod::of_frame(frame.return_slot);
  if (code.is_discarded) code.mark_for_deoptimization(frame.return_slot);
}

}  // namespace vm::opto
