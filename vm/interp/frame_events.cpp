#include "interp/frame_events.hpp"

#include "interp/choice.hpp"

namespace vm {
namespace {

template <typename Record>
bool is_newest_of(const std::vector<Record>& records, const Step& step) {
  return !records.empty() && records.back().frame == step.frame.address();
}

}  // namespace

void FrameEvents::before_step(BytecodeClosure& closure, const Step& step, uint8_t marks, bool is_counted) {
  if ((marks & ChosenBytecodes::after_allocation) != 0 && is_newest_of(allocations_, step)) {
    const Allocation made = allocations_.back();
    allocations_.pop_back();
    closure.trace_event({FrameEvent::Kind::allocation, {made.step, step.thread, made.bci, step.frame}});
  }
  if ((marks & ChosenBytecodes::start) != 0 && !is_newest_of(calls_, step)) {
    calls_.push_back({step.frame.address(), is_counted});
    if (is_counted) closure.trace_event({FrameEvent::Kind::call, step});
  }
}

void FrameEvents::after_step(BytecodeClosure& closure, const Step& step, uint8_t marks, bool is_counted) {
  if ((marks & ChosenBytecodes::allocation) != 0 && is_counted)
    allocations_.push_back({step.frame.address(), step.number, step.bci});
  if ((marks & ChosenBytecodes::end) != 0) end_call(closure, {FrameEvent::Kind::return_, step});
}

void FrameEvents::note_exception(BytecodeClosure& closure, const FrameEvent& event, bool is_counted) {
  if (is_newest_of(allocations_, event.place)) allocations_.pop_back();
  if (event.kind == FrameEvent::Kind::unwinding) return end_call(closure, event);
  if (is_counted) closure.trace_event(event);
}

void FrameEvents::move_frames(ptrdiff_t distance) {
  for (Call& call : calls_) call.frame += distance;
  for (Allocation& allocation : allocations_) allocation.frame += distance;
}

// A return that fails for an unbalanced lock has ended its call already.
void FrameEvents::end_call(BytecodeClosure& closure, const FrameEvent& event) {
  if (!is_newest_of(calls_, event.place)) return;
  const bool was_shown = calls_.back().was_shown;
  calls_.pop_back();
  if (was_shown) closure.trace_event(event);
}

}  // namespace vm
