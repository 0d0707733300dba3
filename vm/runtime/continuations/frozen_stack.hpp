#pragma once

#include <cstdint>
#include <span>

#include "object/known_continuations.hpp"
#include "runtime/continuations/continuation.hpp"
#include "runtime/frames.hpp"

namespace vm {

// A piece of the frames of a continuation that has left. Its StackChunk has them in two ordinary arrays, so the
// collector needs to know nothing of frames:
//
//   long[]    a Header, the slots of the Java stack, those of the native stack, the entries of the lock stack
//   Object[]  the frames' references, and what keeps their classes and code alive
//
// A slot that held a reference has its index in place of it, and one that held a stack address has a distance. The
// other half of each such slot names the next of its kind. So thawing is two copies and two chains, and reads no frame.
//
// The chunk's parent has the next older piece. Each piece is a whole stack, whose oldest frame returns to C++. So a
// thread that leaves again and again, far down a stack, copies only the frames that it has returned to.
//
// An object of this class is stale after a collection.
class FrozenStack {
 public:
  explicit FrozenStack(Ref chunk);
  // The newest piece.
  static FrozenStack of(Handle continuation) { return FrozenStack(continuation.get<Ref>(known::continuation_tail)); }

  static bool has_frames(Ref continuation);

  size_t java_slots() const { return header().java_slots; }
  size_t native_slots() const { return header().native_slots; }
  Ref parent() const { return chunk_->field<Ref>(known::chunk_parent); }
  size_t older_java_slots() const { return header().older_java_slots; }
  size_t older_native_slots() const { return header().older_native_slots; }
  size_t lock_count() const { return header().lock_count; }
  std::span<const Ref> references() const { return {references_, header().reference_count}; }
  Waiter* waiter() const { return header().waiter; }
  // Code has been discarded since, or frames have been moved out of streams.
  bool may_be_outdated() const;
  // Throws StackOverflowError.
  void check_room(const Thread& thread, const Slot* base) const;

  // Puts the frames in that room, and returns the top one.
  FrameAnchor copy_to(Slot* java_room, Slot* native_room, LockEntry* lock_room) const;
  // Gives them to the thread, and keeps none. Returns the `resume_code`.
  const void* thaw(Thread& thread, Slot* java_room, Slot* native_room) const;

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
    uint32_t older_java_slots = 0;  // Of all the older pieces.
    uint32_t older_native_slots = 0;
    uint32_t lock_count;
    uint32_t reference_count = 0;
    uint32_t first_reference = 0;
    uint32_t first_pointer = 0;
    LowAddress position;  // These three are the anchor.
    FrameState state;
    StackPlace frame;
    uint32_t frame_changes;  // The Runtime's, when it was frozen.
    LowAddress resume_code = 0;
    Waiter* waiter = nullptr;
  };
  static constexpr uint32_t header_words = sizeof(Header) / sizeof(Slot);

 private:
  const Header& header() const { return *reinterpret_cast<const Header*>(words_); }

  Object* chunk_;
  const Slot* words_;
  Ref* references_;
};

}  // namespace vm
