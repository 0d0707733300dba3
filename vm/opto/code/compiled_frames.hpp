#pragma once

#include "opto/back_end.hpp"
#include "runtime/frame_kind.hpp"

namespace vm::opto {

// The frames of compiled code, which back_end.hpp draws. A stack walk shows each inlined method as a frame.
class CompiledFrames final : public FrameKind {
 public:
  explicit CompiledFrames(const SharedCode& shared)
      : return_to_interpreter_(shared.return_to_interpreter), saved_slots_(shared.saved_slots) {}

  const Slot* read(FrameAnchor anchor, Frame& frame) const override;
  const Slot* step_to_sender(Frame& frame) const override;
  int bci(const Frame& frame) const override { return frame.inlined->bci; }
  void visit_roots(const Frame& frame, RootVisitor& visitor) const override;
  Slot* stack_top(FrameAnchor anchor) const override;
  int64_t uncharged(FrameAnchor anchor) const override;
  RestOfRun rest_of_run(const Frame& frame) const override;
  const Slot* values(const Frame& frame) const override;
  const Slot* values_in(const Frame& frame, Slot* room) const override;
  const Slot* survey(FrameAnchor anchor, FrameSurvey& survey) const override;
  void replace_by_interpreted(Thread& thread) const override;
  void catch_up(const Frame& frame) const override;

 private:
  const Slot* read_innermost(Slot* return_slot, Slot* java_frame, Frame& frame) const;

  LowAddress return_to_interpreter_;
  uint32_t saved_slots_;
};

}  // namespace vm::opto
