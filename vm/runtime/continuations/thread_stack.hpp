#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "runtime/frames.hpp"

namespace vm {

// A copy of the frames of a continuation that has left, for a FrameIterator. Its methods and bcis stay right for as
// long as the frames are frozen. Its references, also those of the locks, are stale after a collection.
class FrozenFrames : public Attachment {
 public:
  // Takes each chunk with its parents. Each was running in the next one's continuation when that left.
  explicit FrozenFrames(std::span<const Ref> tails);
  FrozenFrames(const FrozenFrames&) = delete;
  FrozenFrames& operator=(const FrozenFrames&) = delete;

  StackView view() const { return view_; }

 private:
  std::vector<Slot> java_slots_;
  std::vector<Slot> native_slots_;
  std::vector<LockEntry> locks_;
  std::deque<EntryRecord> records_;
  StackView view_;
};

// For one that has older pieces. The copy lasts as long as the piece that is running.
StackView older_frames_of(const ContinuationEntry& entry);

// The frames and locks of a java.lang.Thread of any kind, wherever they are. Those of a carrier leave out the virtual
// thread's. The thread is the current one, or the world is stopped.
class ThreadStack {
 public:
  explicit ThreadStack(Ref thread_object);

  // It is empty before the thread has started and after it has ended.
  StackView view() const { return view_; }
  // Null unless the frames are on the stacks of a Thread.
  Thread* thread() const { return thread_; }

 private:
  Thread* thread_ = nullptr;
  std::optional<FrozenFrames> frozen_;
  StackView view_;
};

}  // namespace vm
