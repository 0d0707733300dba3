#pragma once

#include "object/method.hpp"
#include "runtime/thread.hpp"

namespace vm {

struct FrameKinds;

// A method in a compiled frame: the compiled one, or one that was inlined.
struct InlinedFrame {
  Method* method;
  const InlinedFrame* caller;  // Null for the compiled one.
  uint16_t bci;
  uint16_t lock_count;
  uint16_t frame_slots;  // Of the whole compiled frame.
  // With a clock, the slots that the interpreter's frames would take: those of its callers, and then with its own.
  uint16_t java_begin = 0;
  uint16_t java_end = 0;
};

// A Java frame. Its slots are the arguments, the other locals, then the homes of the operand stack.
// The two slots below them hold the caller's frame and the place to return to.
// A compiled frame has none of that: opto/back_end.hpp draws it.
struct Frame {
  static constexpr int return_address_slot = -1;
  static constexpr int caller_frame_slot = -2;
  static constexpr uint32_t link_slots = 2;
  // A frame that compiled code called links to this far below its caller's return slot.
  static constexpr int compiled_link_distance = 2;
  // All the locks of a run of compiled frames name the slot this far below its Java frame, where no frame starts.
  static constexpr int lock_holder_distance = 1;

  // For the newest frame of a run.
  static Slot* java_frame_of_run(const Slot* return_slot) { return std::bit_cast<Slot*>(return_slot[-1]); }
  static Slot* lock_holder_of_run(Slot* java_frame) { return java_frame - lock_holder_distance; }

  static FrameAnchor caller_anchor(const Slot* slots) {
    return {static_cast<LowAddress>(slots[return_address_slot]), FrameState::calling,
            std::bit_cast<Slot*>(slots[caller_frame_slot])};
  }

  int bci() const;  // 0 in a native.
  bool is_in_stream() const { return vm::is_in_stream(state); }
  bool has_bci() const { return is_in_stream() || state == FrameState::compiled; }
  void visit_roots(RootVisitor& visitor) const;
  // Where the interpreter has this frame, or would have it. Without a clock, compiled frames take no room there.
  Slot* address() const { return inlined != nullptr ? slots + lock_holder_distance + inlined->java_begin : slots; }
  bool has_started() const { return state != FrameState::entering; }

  Method* method;
  Slot* slots;  // Of a compiled frame, only what its locks name.
  LowAddress position;
  FrameState state;
  Slot* return_slot = nullptr;
  const InlinedFrame* inlined = nullptr;
};

// Some frames of the current thread or of one that is stopped, with the locks that they hold.
struct StackView {
  // Those of the java.lang.Thread that is acting. So a virtual thread's leave out its carrier's.
  static StackView of(const Thread& thread);
  static StackView of_platform_thread(const Thread& thread);
  // Both of those.
  static StackView whole(const Thread& thread) {
    return {thread.anchor, thread.entry_record, nullptr, thread.stack_begin(), thread.locks(), thread.blocked_on};
  }

  FrameAnchor top;
  const EntryRecord* entry = nullptr;  // The latest call from C++.
  const EntryRecord* last = nullptr;   // The call at which the frames end, or null.
  const Slot* base = nullptr;          // A frame is always as far from this, on whichever carrier it is.
  std::span<const LockEntry> locks = {};
  Ref blocked_on = Ref::null;  // As in a Thread.
  // If this is set, the frames go on after `last`, with those of its that are still frozen.
  const ContinuationEntry* mount = nullptr;
};

// From the newest frame to the oldest, across calls from C++. Stays valid across collections. Linkers leave no frame.
class FrameIterator {
 public:
  // A frame that has not started is of interest to the collector alone.
  enum class Unstarted : bool { skip, include };

  explicit FrameIterator(const StackView& stack, Unstarted unstarted = Unstarted::skip);
  explicit FrameIterator(const Thread& thread = Thread::current()) : FrameIterator(StackView::of(thread)) {}

  bool done() const { return frame_.state == FrameState::none; }
  const Frame& operator*() const { return frame_; }
  const Frame* operator->() const { return &frame_; }
  void next();
  // For a frame that is calling: the slot that holds its position.
  Slot& return_address() const { return const_cast<Slot&>(links_[Frame::return_address_slot]); }

 private:
  const Slot* read(FrameAnchor anchor);
  void follow(const Slot* links);
  FrameAnchor caller_of(const Slot* slots);
  FrameAnchor go_on_in_frozen_frames();

  const FrameKinds& kinds_;
  Frame frame_{};
  const Slot* links_ = nullptr;
  const EntryRecord* entry_;
  const EntryRecord* last_;
  const ContinuationEntry* mount_;
  Unstarted unstarted_;
};

// Where the frame of a call from C++ may start: past the frames that the thread has.
Slot* java_stack_top(const Thread& thread);

}  // namespace vm
