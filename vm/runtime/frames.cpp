#include "runtime/frames.hpp"

#include "heap/roots.hpp"

namespace vm {
namespace {

Frame frame_of(FrameAnchor anchor) {
  Frame frame{nullptr, anchor.frame, anchor.position, anchor.state};
  if (anchor.state == FrameState::none) return frame;
  frame.method = frame.is_in_stream() ? method_at(anchor.position) : from_low<Method>(anchor.position);
  return frame;
}

}  // namespace

int Frame::bci() const { return is_in_stream() ? bci_at(position, state) : inlined != nullptr ? inlined->bci : 0; }

void Frame::visit_roots(RootVisitor& visitor) const {
  visitor.keep_class(method->holder());
  if (state == FrameState::compiled) {
    if (inlined->caller == nullptr) visit_compiled_frame_roots(return_slot, visitor);
    return;
  }
  if (is_in_stream()) {
    visit_stream_frame_roots(*this, visitor);
    return;
  }
  Slot* argument = slots;
  if (!method->flags().is_static()) visitor.visit(*reinterpret_cast<Ref*>(argument++));
  method->signature().for_each_parameter([&](std::string_view parameter) {
    const BasicType type = basic_type_of(parameter[0]);
    if (type == BasicType::reference) visitor.visit(*reinterpret_cast<Ref*>(argument));
    argument += slots_of(type);
  });
}

FrameIterator::FrameIterator(const Thread& thread, Unstarted unstarted)
    : entry_(thread.entry_record), unstarted_(unstarted) {
  settle(thread.anchor);
}

void FrameIterator::next() {
  if (frame_.state != FrameState::compiled) return settle(caller_of(frame_.slots));
  if (frame_.inlined->caller == nullptr)
    return settle_in_compiled(frame_.return_slot + frame_.inlined->frame_slots, frame_.slots);
  frame_.inlined = frame_.inlined->caller;
  frame_.method = frame_.inlined->method;
}

void FrameIterator::settle(FrameAnchor anchor) {
  while (anchor.state == FrameState::entering && unstarted_ == Unstarted::skip) anchor = caller_of(anchor.frame);
  if (anchor.state == FrameState::compiled)
    return settle_in_compiled(anchor.frame, Frame::lock_holder_of_run(Frame::java_frame_of_run(anchor.frame)));
  frame_ = frame_of(anchor);
}

void FrameIterator::settle_in_compiled(Slot* return_slot, Slot* lock_holder) {
  if (*return_slot == Frame::return_to_interpreter) return settle(caller_of(return_slot + 1 + Frame::link_slots));
  const InlinedFrame* inlined = inlined_frame_at(return_slot);
  frame_ = {inlined->method, lock_holder, 0, FrameState::compiled, return_slot, inlined};
}

FrameAnchor FrameIterator::caller_of(const Slot* slots) {
  const FrameAnchor caller = Frame::caller_anchor(slots);
  if (caller.position == Frame::return_to_compiled)
    return {0, FrameState::compiled, caller.frame + Frame::compiled_link_distance};
  if (caller.position != return_to_runtime_address()) return caller;
  const FrameAnchor outer = entry_->anchor;
  entry_ = entry_->previous;
  return outer;
}

Slot* java_stack_top(const Thread& thread) {
  if (thread.anchor.state == FrameState::compiled) return Frame::java_frame_of_run(thread.anchor.frame);
  const Frame top = frame_of(thread.anchor);
  if (top.state == FrameState::none) return thread.stack_begin();
  return top.slots + (top.is_in_stream() ? frame_slots_at(top.position) : top.method->argument_slots());
}

}  // namespace vm
