#include "interp/frame_moves.hpp"

#include <array>
#include <utility>

#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "bytecode/stack_effect.hpp"
#include "interp/frame_observer.hpp"
#include "interp/interpreter.hpp"
#include "interp/translation.hpp"
#include "runtime/frames.hpp"
#include "runtime/monitors.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

constexpr const char* moving_a_frame = "while a frame left its stream";

bool must_leave_in(const Thread& thread, const Stream& stream) {
  return stream.is_stale || (!stream.is_resumable && (thread.is_observed() || has_stops(stream.method())));
}

// A read that may fault is never pending where a frame stands still, so no element is.
Slot value_of_pending(const PendingValue& pending, const Slot* frame) {
  switch (pending.form) {
    case Form::immediate: return pending.value;
    case Form::sum: return static_cast<uint32_t>(frame[pending.slot] + pending.value);
    case Form::field: {
      Object* object = Object::at(static_cast<Ref>(frame[pending.slot]));
      return size_of(pending.type) == 8 ? object->field<uint64_t>(pending.value)
                                        : object->field<uint32_t>(pending.value);
    }
    default: return frame[pending.slot];
  }
}

// Puts the lowest `depth` slots of the operand stack in their homes. One value may be read from another's home.
void settle_operands(const Stream& stream, const Site& site, Slot* frame, uint32_t depth) {
  std::array<std::optional<Slot>, Site::foldable_depth> values;
  for (const PendingValue& pending : stream.pending_values) {
    if (pending.place == site.place && pending.depth < depth && (site.unwritten_homes >> pending.depth & 1) != 0)
      values[pending.depth] = value_of_pending(pending, frame);
  }
  Slot* home = frame + stream.method().code().max_locals;
  for (const std::optional<Slot>& value : values) {
    if (value) *home = *value;
    home++;
  }
}

// Returns the frame's position in the resumable stream.
LowAddress resume_elsewhere(FrameAnchor anchor, GoesOn where, std::optional<Slot> result) {
  const UnfailingAllocation unfailing(moving_a_frame);
  const Stream& stream = Stream::holding(anchor.position);
  Method& method = stream.method();
  Translation& translation = Translation::of(method);
  const Site& site = stream.site_at(anchor.position, anchor.state);
  Place place = site.place;
  auto depth = static_cast<uint32_t>(translation.type_flow().types_at(place).size() - method.code().max_locals);
  if (where == GoesOn::after) {
    const Instruction instruction = method.code().at(place.bci);
    depth -= StackEffect(instruction, method.pool()).popped_slots();
    place.bci = static_cast<uint16_t>(instruction.next_bci());
  }
  settle_operands(stream, site, anchor.frame, depth);
  if (result) anchor.frame[method.code().max_locals + depth] = *result;
  return translation.resumable_stream().label_address(place).value();
}

void enter_observed(Thread& thread) {
  Method& method = *from_low<Method>(thread.anchor.position);
  if (method.code().bytes.empty()) return;
  // The first call links the class, and comes back here.
  if (method.holder()->state < ClassState::linked || FrameObserver::get().note_call()) return;
  divert(thread, {Translation::of(method.current()).resumable_stream().address_of(0), FrameState::instruction,
                  thread.anchor.frame});
}

}  // namespace

bool must_leave(const Stream& stream) { return must_leave_in(Thread::current(), stream); }

void move_all_calling_frames() {
  Runtime::get().frame_changes++;
  Thread::for_each(move_calling_frames);
}

void move_calling_frames(const Thread& thread) {
  thread.note_frames_change();
  for (FrameIterator frame(StackView::whole(thread)); !frame.done(); frame.next()) {
    if (frame->state == FrameState::compiled && thread.is_observed())
      Interpreter::get().hot_code_handler->deoptimize(*frame);
    if (frame->state != FrameState::calling || !must_leave_in(thread, Stream::holding(frame->position))) continue;
    // The call's last word, just before that label, says where the result goes.
    frame.return_address() = resume_elsewhere({frame->position, frame->state, frame->slots}, GoesOn::after, {});
  }
}

void move_frame_if_due(GoesOn where, std::optional<Slot> result) {
  Thread& thread = Thread::current();
  const FrameAnchor anchor = thread.anchor;
  if (thread.is_diverted) return;
  if (anchor.state == FrameState::entering && thread.is_observed()) return enter_observed(thread);
  if (!is_in_stream(anchor.state)) return;
  const Stream& stream = Stream::holding(anchor.position);
  // The rest of a run has been charged for already.
  if (!must_leave(stream) || (stream.is_charged && anchor.state != FrameState::label)) return;
  divert(thread, {resume_elsewhere(anchor, where, result), FrameState::label, anchor.frame});
}

void divert(Thread& thread, FrameAnchor anchor) {
  thread.anchor = anchor;
  thread.is_diverted = true;
  thread.pending_exception = known::Object->mirror().ref();
}

bool take_diversion(Thread& thread) {
  if (!std::exchange(thread.is_diverted, false)) return false;
  thread.pending_exception = Ref::null;
  return true;
}

void return_early(Thread& thread, Slot result) {
  Slot* frame = thread.anchor.frame;
  while (LockEntry* entry = latest_lock_of(thread, frame)) unlock_entry(entry);
  frame[0] = result;
  divert(thread, {Interpreter::get().codelets.stubs().early_return, FrameState::entering, frame});
}

}  // namespace vm
