#pragma once

#include "interp/dispatch_counts.hpp"
#include "interp/stubs.hpp"
#include "runtime/frame_kind.hpp"

namespace vm {

// The frames that are in a stream, and the way into them from C++.
class InterpretedFrames final : public FrameKind, public CallStub {
 public:
  InterpretedFrames(const StubAddresses& stubs, DispatchCounts& counts) : stubs_(stubs), counts_(counts) {}

  const Slot* read(FrameAnchor anchor, Frame& frame) const override;
  int bci(const Frame& frame) const override;
  void visit_roots(const Frame& frame, RootVisitor& visitor) const override;
  Slot* stack_top(FrameAnchor anchor) const override;

  int64_t uncharged(FrameAnchor anchor) const override;
  RestOfRun rest_of_run(const Frame& frame) const override;
  Slot call(Thread& thread, Method* method, Slot* frame) const override;
  Slot resume(Thread& thread, size_t native_slots) const override;
  void update_frames(Thread& thread) const override;

 private:
  const StubAddresses& stubs_;
  DispatchCounts& counts_;
};

}  // namespace vm
