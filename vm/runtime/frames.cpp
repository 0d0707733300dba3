#include "runtime/frames.hpp"

#include <utility>

#include "runtime/continuations/continuation.hpp"
#include "runtime/continuations/frame_survey.hpp"
#include "runtime/continuations/thread_stack.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

// The frame of a native, or of a method that has not started, is only its arguments.
class ArgumentFrames final : public FrameKind {
 public:
  const Slot* read(FrameAnchor anchor, Frame& frame) const override {
    frame = {from_low<Method>(anchor.position), anchor.frame, anchor.position, anchor.state};
    return nullptr;
  }

  int bci(const Frame& /*frame*/) const override { return 0; }

  void visit_roots(const Frame& frame, RootVisitor& visitor) const override {
    Slot* argument = frame.slots;
    if (!frame.method->flags().is_static()) visitor.visit(*reinterpret_cast<Ref*>(argument++));
    frame.method->signature().for_each_parameter([&](std::string_view parameter) {
      const BasicType type = basic_type_of(parameter[0]);
      if (type == BasicType::reference) visitor.visit(*reinterpret_cast<Ref*>(argument));
      argument += slots_of(type);
    });
  }

  Slot* stack_top(FrameAnchor anchor) const override {
    return anchor.frame + from_low<Method>(anchor.position)->argument_slots();
  }
};

constexpr ArgumentFrames argument_frames;

}  // namespace

const FrameKind& FrameKinds::of(FrameState state) const {
  if (is_in_stream(state)) return *interpreted;
  return state == FrameState::compiled ? *compiled : argument_frames;
}

FrameKinds& frame_kinds() { return Runtime::get().frame_kinds; }

int Frame::bci() const { return frame_kinds().of(state).bci(*this); }

void Frame::visit_roots(RootVisitor& visitor) const {
  visitor.keep_class(method->holder());
  frame_kinds().of(state).visit_roots(*this, visitor);
}

const Slot* FrameKind::survey(FrameAnchor anchor, FrameSurvey& survey) const {
  Frame frame{};
  read(anchor, frame);
  survey.keep_class(frame.method->holder());
  frame.method->version().keep_if_later();
  visit_roots(frame, survey);
  return frame.slots;
}

StackView StackView::of(const Thread& thread) {
  StackView view = whole(thread);
  if (const ContinuationEntry* mount = thread.mount) {
    view.last = mount->record;
    view.base = mount->base;
    view.mount = mount->has_older_pieces ? mount : nullptr;
    view.locks = view.locks.subspan(mount->outer_locks);
  }
  return view;
}

StackView StackView::of_platform_thread(const Thread& thread) {
  const ContinuationEntry* mount = thread.mount;
  if (mount == nullptr) return whole(thread);
  // Tools expect no frame for enterSpecial, since HotSpot has none.
  return {frame_kinds().caller_of(mount->record->anchor.frame), mount->record->previous, nullptr, thread.stack_begin(),
          thread.locks().first(mount->outer_locks)};
}

FrameIterator::FrameIterator(const StackView& stack, Unstarted unstarted)
    : kinds_(frame_kinds()), entry_(stack.entry), last_(stack.last), mount_(stack.mount), unstarted_(unstarted) {
  follow(read(stack.top));
}

void FrameIterator::next() { follow(kinds_.of(frame_.state).step_to_sender(frame_)); }

inline void FrameIterator::follow(const Slot* links) {
  while (links != nullptr) links = read(caller_of(links_ = links));
}

inline const Slot* FrameIterator::read(FrameAnchor anchor) {
  if (anchor.state == FrameState::entering && unstarted_ == Unstarted::skip) return anchor.frame;
  if (anchor.state != FrameState::none) return kinds_.of(anchor.state).read(anchor, frame_);
  frame_ = {};
  return nullptr;
}

inline FrameAnchor FrameIterator::caller_of(const Slot* slots) {
  const FrameAnchor caller = kinds_.caller_of(slots);
  if (caller.state != FrameState::none) return caller;
  if (entry_ == last_) return mount_ != nullptr ? go_on_in_frozen_frames() : caller;
  const FrameAnchor outer = entry_->anchor;
  entry_ = entry_->previous;
  return outer;
}

FrameAnchor FrameIterator::go_on_in_frozen_frames() {
  const StackView older = older_frames_of(*std::exchange(mount_, nullptr));
  entry_ = older.entry;
  last_ = nullptr;
  return older.top;
}

Slot* java_stack_top(const Thread& thread) {
  const FrameState state = thread.anchor.state;
  return state == FrameState::none ? thread.stack_begin() : frame_kinds().of(state).stack_top(thread.anchor);
}

}  // namespace vm
