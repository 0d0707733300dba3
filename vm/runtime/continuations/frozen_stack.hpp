#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/continuations/continuation.hpp"
#include "runtime/frames.hpp"

namespace vm {

// The frames of a continuation that has left. Its StackChunk has them in two ordinary arrays, so the collector needs to
// know nothing of frames:
//
//   long[]    a Header, the slots of the Java stack, those of the native stack, the entries of the lock stack
//   Object[]  the frames' references, and what keeps their classes and code alive
//
// A slot that held a reference has its index in place of it, and one that held a stack address has a distance. The
// other half of each such slot names the next of its kind. So thawing is two copies and two chains, and reads no frame.
//
// An object of this class is stale after a collection.
class FrozenStack {
 public:
  explicit FrozenStack(Ref continuation);

  // Of the entry's continuation, which is the thread's innermost. Throws OutOfMemoryError.
  static void freeze(Thread& thread, const ContinuationEntry& entry, const void* resume_code, Waiter* waiter);
  static bool has_frames(Ref continuation);

  size_t java_slots() const { return header().java_slots; }
  size_t native_slots() const { return header().native_slots; }
  size_t lock_count() const { return header().lock_count; }
  Waiter* waiter() const { return header().waiter; }
  // Code has been discarded since, or frames have been moved out of streams.
  bool may_be_outdated() const;
  // Throws StackOverflowError.
  void check_room(const Thread& thread, const Slot* base) const;

  // Puts the frames in that room, and returns the top one.
  FrameAnchor copy_to(Slot* java_room, Slot* native_room, LockEntry* lock_room) const;
  // Gives them to the thread, and keeps none. Returns the `resume_code`.
  const void* thaw(Thread& thread, Slot* java_room, Slot* native_room) const;

 private:
  class Writer;

  // A distance in slots, twice over. It is odd for one from the start of the native slots.
  using StackPlace = int32_t;
  // It takes the place of a slot.
  struct Link {
    uint32_t value;
    uint32_t next;  // The index of a word, or 0.
  };

  struct Header {
    uint32_t java_slots;
    uint32_t native_slots;
    uint32_t lock_count;
    uint32_t reference_count;
    uint32_t first_reference;
    uint32_t first_pointer;
    LowAddress position;  // These three are the anchor.
    FrameState state;
    StackPlace frame;
    uint32_t frame_changes;  // The Runtime's, when it was frozen.
    LowAddress resume_code;
    Waiter* waiter;
  };
  static constexpr uint32_t header_words = sizeof(Header) / sizeof(Slot);

  const Header& header() const { return *reinterpret_cast<const Header*>(words_); }

  Object* chunk_;
  const Slot* words_;
  Ref* references_;
};

}  // namespace vm
