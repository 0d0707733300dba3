#pragma once

#include "runtime/frame_kind.hpp"

namespace vm::opto {

// The frames of compiled code, which back_end.hpp draws. A stack walk shows each inlined method as a frame.
class CompiledFrames final : public FrameKind {
 public:
  Frame frame_at(FrameAnchor anchor) const override;
  Frame sender(const Frame& frame) const override;
  int bci(const Frame& frame) const override { return frame.inlined->bci; }
  void visit_roots(const Frame& frame, RootVisitor& visitor) const override;
  Slot* stack_top(FrameAnchor anchor) const override { return Frame::java_frame_of_run(anchor.frame); }
};

}  // namespace vm::opto
