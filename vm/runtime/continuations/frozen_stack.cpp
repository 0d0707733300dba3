#include "runtime/continuations/frozen_stack.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "runtime/exceptions.hpp"
#include "runtime/runtime.hpp"

namespace vm {

FrozenStack::FrozenStack(Ref chunk)
    : chunk_(Object::at(chunk)),
      words_(Object::at(chunk_->field<Ref>(known::chunk_words))->elements<Slot>()),
      references_(Object::at(chunk_->field<Ref>(known::chunk_references))->elements<Ref>()) {}

bool FrozenStack::has_frames(Ref continuation) {
  const Ref chunk = Object::at(continuation)->field<Ref>(known::continuation_tail);
  return chunk != Ref::null && Object::at(chunk)->field<int32_t>(known::chunk_has_frames) != 0;
}

bool FrozenStack::may_be_outdated() const { return header().frame_changes != Runtime::get().frame_changes; }

// The frames fitted on another carrier, whose own may have been a little smaller. So they may use the reserve.
void FrozenStack::check_room(const Thread& thread, const Slot* base) const {
  const auto java_end = reinterpret_cast<uintptr_t>(base + older_java_slots() + java_slots());
  const auto native_end =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - (older_native_slots() + native_slots()) * sizeof(Slot);
  if (java_end > thread.stack_limit() + Thread::reserved_stack + Thread::unchecked_frame_size ||
      native_end + 2 * Thread::reserved_stack < thread.native_limit()) {
    throw_stack_overflow();
  }
}

FrameAnchor FrozenStack::copy_to(Slot* java_room, Slot* native_room, LockEntry* lock_room) const {
  const Header& sizes = header();
  const uint32_t first_native = header_words + sizes.java_slots;
  const auto slot_of = [&](uint32_t index) -> Slot& {
    return index < first_native ? java_room[index - header_words] : native_room[index - first_native];
  };
  const auto address_of = [&](StackPlace place) { return ((place & 1) != 0 ? native_room : java_room) + (place >> 1); };
  std::copy_n(words_ + header_words, sizes.java_slots, java_room);
  std::copy_n(words_ + first_native, sizes.native_slots, native_room);
  for (uint32_t index = sizes.first_reference; index != 0;) {
    const auto link = std::bit_cast<Link>(words_[index]);
    slot_of(std::exchange(index, link.next)) = static_cast<uint32_t>(references_[link.value]);
  }
  for (uint32_t index = sizes.first_pointer; index != 0;) {
    const auto link = std::bit_cast<Link>(words_[index]);
    slot_of(std::exchange(index, link.next)) = std::bit_cast<Slot>(address_of(static_cast<StackPlace>(link.value)));
  }
  for (const Slot word : std::span(words_ + first_native + sizes.native_slots, sizes.lock_count)) {
    const auto [object, flags] = std::bit_cast<Link>(word);
    *lock_room++ = {references_[object], flags + low_address(java_room)};
  }
  return {sizes.position, sizes.state, address_of(sizes.frame)};
}

const void* FrozenStack::thaw(Thread& thread, Slot* java_room, Slot* native_room) const {
  while (thread.locks_top + lock_count() > thread.locks_end) thread.grow_lock_stack();
  thread.anchor = copy_to(java_room, native_room, thread.locks_top);
  thread.locks_top += lock_count();
  std::fill_n(references_, header().reference_count, Ref::null);
  chunk_->field<int32_t>(known::chunk_has_frames) = 0;
  return from_low<void>(header().resume_code);
}

}  // namespace vm
