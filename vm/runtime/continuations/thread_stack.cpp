#include "runtime/continuations/thread_stack.hpp"

#include <algorithm>

#include "runtime/continuations/frozen_stack.hpp"
#include "runtime/continuations/virtual_threads.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/monitor_table.hpp"
#include "runtime/thread_fields.hpp"

namespace vm {
namespace {

// HotSpot has no frame for doYield, so tools expect none.
FrameAnchor without_yield(FrameAnchor top) {
  const bool is_yield =
      top.state == FrameState::native && from_low<Method>(top.position)->holder() == known::Continuation.get();
  return is_yield ? frame_kinds().caller_of(top.frame) : top;
}

}  // namespace

FrozenFrames::FrozenFrames(std::span<const Ref> tails) {
  std::vector<Ref> chunks;
  for (const Ref tail : tails) {
    for (Ref chunk = tail; chunk != Ref::null; chunk = FrozenStack(chunk).parent()) chunks.push_back(chunk);
  }
  size_t java = 0;
  size_t native = 0;
  size_t locks = 0;
  for (const Ref chunk : chunks) {
    const FrozenStack frozen(chunk);
    java += frozen.java_slots();
    native += frozen.native_slots();
    locks += frozen.lock_count();
  }
  java_slots_.resize(java);
  native_slots_.resize(native);
  locks_.resize(locks);
  java = native = locks = 0;
  for (auto chunk = chunks.rbegin(); chunk != chunks.rend(); ++chunk) {
    const FrozenStack frozen(*chunk);
    view_.entry = &records_.emplace_back(EntryRecord{view_.top, view_.entry});
    view_.top =
        without_yield(frozen.copy_to(java_slots_.data() + java, native_slots_.data() + native, locks_.data() + locks));
    if (frozen.waiter() != nullptr) view_.blocked_on = frozen.waiter()->object;
    java += frozen.java_slots();
    native += frozen.native_slots();
    locks += frozen.lock_count();
  }
  view_.base = java_slots_.data();
  view_.locks = locks_;
}

StackView older_frames_of(const ContinuationEntry& entry) {
  if (entry.older_frames == nullptr) {
    const Ref parent = FrozenStack::of(entry.continuation).parent();
    entry.older_frames = std::make_unique<FrozenFrames>(std::span(&parent, 1));
  }
  return static_cast<const FrozenFrames&>(*entry.older_frames).view();
}

ThreadStack::ThreadStack(Ref thread_object) {
  if (!runs_in_continuation(Handle::of_cell(&thread_object))) {
    thread_ = Object::at(thread_object)->field<Thread*>(known::thread_eetop);
    if (thread_ != nullptr) view_ = StackView::of_platform_thread(*thread_);
    return;
  }
  thread_ = carrier_of_virtual(thread_object);
  if (thread_ != nullptr) {
    view_ = StackView::of(*thread_);
    return;
  }
  std::vector<Ref> nested;
  for (Ref each = Object::at(thread_object)->field<Ref>(known::virtual_thread_continuation);
       each != Ref::null && FrozenStack::has_frames(each);
       each = Object::at(each)->field<Ref>(known::continuation_child)) {
    nested.insert(nested.begin(), Object::at(each)->field<Ref>(known::continuation_tail));
  }
  view_ = frozen_.emplace(nested).view();
}

}  // namespace vm
