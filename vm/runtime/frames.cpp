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

int Frame::bci() const { return is_in_stream() ? bci_at(position, state) : 0; }

void Frame::visit_roots(RootVisitor& visitor) const {
  visitor.keep_class(method->holder());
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

void FrameIterator::next() { settle(caller_of(frame_.slots)); }

void FrameIterator::settle(FrameAnchor anchor) {
  while (anchor.state == FrameState::entering && unstarted_ == Unstarted::skip) anchor = caller_of(anchor.frame);
  frame_ = frame_of(anchor);
}

FrameAnchor FrameIterator::caller_of(const Slot* slots) {
  const FrameAnchor caller = Frame::caller_anchor(slots);
  if (caller.position != return_to_runtime_address()) return caller;
  const FrameAnchor outer = entry_->anchor;
  entry_ = entry_->previous;
  return outer;
}

Slot* java_stack_top(const Thread& thread) {
  const Frame top = frame_of(thread.anchor);
  if (top.state == FrameState::none) return thread.stack_begin();
  return top.slots + (top.is_in_stream() ? frame_slots_at(top.position) : top.method->argument_slots());
}

}  // namespace vm
