#pragma once

#include "object/method.hpp"
#include "runtime/thread.hpp"

namespace vm {

// A Java frame. Its slots are the arguments, the other locals, then the homes of the operand stack.
// The two slots below them hold the caller's frame and the place to return to.
struct Frame {
  static constexpr int return_address_slot = -1;
  static constexpr int caller_frame_slot = -2;
  static constexpr uint32_t link_slots = 2;

  static FrameAnchor caller_anchor(const Slot* slots) {
    return {static_cast<LowAddress>(slots[return_address_slot]), FrameState::calling,
            std::bit_cast<Slot*>(slots[caller_frame_slot])};
  }

  int bci() const;  // 0 in a native.
  bool is_in_stream() const { return state != FrameState::entering && state != FrameState::native; }
  void visit_roots(RootVisitor& visitor) const;
  bool has_started() const { return state != FrameState::entering; }

  Method* method;
  Slot* slots;
  LowAddress position;
  FrameState state;
};

// From the newest frame of the current thread, or of one that is stopped, to the oldest, across calls from C++.
// Stays valid across collections. Linkers leave no frame.
class FrameIterator {
 public:
  // A frame that has not started is of interest to the collector alone.
  enum class Unstarted : bool { skip, include };

  explicit FrameIterator(const Thread& thread = Thread::current(), Unstarted unstarted = Unstarted::skip);

  bool done() const { return frame_.state == FrameState::none; }
  const Frame& operator*() const { return frame_; }
  const Frame* operator->() const { return &frame_; }
  void next();

 private:
  void settle(FrameAnchor anchor);
  FrameAnchor caller_of(const Slot* slots);

  Frame frame_{};
  const EntryRecord* entry_;
  Unstarted unstarted_;
};

// Where the frame of a call from C++ may start: past the frames that the thread has.
Slot* java_stack_top(const Thread& thread);

// Supplied by the interpreter, for frames that are in a stream.
Method* method_at(LowAddress position);
int bci_at(LowAddress position, FrameState state);
uint32_t frame_slots_at(LowAddress position);
void visit_stream_frame_roots(const Frame& frame, RootVisitor& visitor);
// The return address of a frame that C++ called.
LowAddress return_to_runtime_address();
// Runs `method` in `frame`, which holds its arguments. Leaves an exception pending.
Slot enter_interpreter(Thread& thread, Method* method, Slot* frame);

}  // namespace vm
