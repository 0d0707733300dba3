#include "runtime/frames.hpp"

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

FrameIterator::FrameIterator(const Thread& thread, Unstarted unstarted)
    : kinds_(frame_kinds()), entry_(thread.entry_record), unstarted_(unstarted) {
  follow(read(thread.anchor));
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
  const FrameAnchor caller = Frame::caller_anchor(slots);
  if (kinds_.is_return_to_stream(caller.position)) return caller;
  if (caller.position == kinds_.return_to_compiled) {
    return {0, FrameState::compiled, caller.frame + Frame::compiled_link_distance};
  }
  const FrameAnchor outer = entry_->anchor;
  entry_ = entry_->previous;
  return outer;
}

Slot* java_stack_top(const Thread& thread) {
  const FrameState state = thread.anchor.state;
  return state == FrameState::none ? thread.stack_begin() : frame_kinds().of(state).stack_top(thread.anchor);
}

}  // namespace vm
