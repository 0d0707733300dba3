// Short sequences of instructions that are emitted in line, in stubs and in codelets.
#include <cstddef>

#include "interp/layouts.hpp"
#include "interp/stubs.hpp"
#include "object/klass.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

using enum Reg;
using enum BasicType;

constexpr size_t anchor = offsetof(ThreadContext, anchor);
constexpr Address frame_limit{thread, offsetof(ThreadContext, frame_limit)};
constexpr Address anchor_position{thread, anchor + offsetof(FrameAnchor, position)};
constexpr Address anchored_frame{thread, anchor + offsetof(FrameAnchor, frame)};

}  // namespace

void Stubs::anchor_frame(FrameState state) {
  const bool names_method = state == FrameState::entering || state == FrameState::native;
  masm_.store(int_, anchor_position, names_method ? t0 : ip);
  masm_.store(int_, in_thread(anchor + offsetof(FrameAnchor, state)), static_cast<int32_t>(state));
  masm_.store(long_, anchored_frame, frame);
}

void Stubs::branch_if_exception(Label target) {
  masm_.load(int_, t5, in_thread(offsetof(ThreadContext, pending_exception)));
  masm_.branch(Condition::not_equal, int_, t5, 0, target);
}

void Stubs::load_anchor() {
  masm_.load(int_, ip, anchor_position);
  masm_.load(long_, frame, anchored_frame);
}

void Stubs::resume_at_anchor() {
  load_anchor();
  masm_.dispatch(0);
}

void Stubs::charge_and_go_on() {
  const Address countdown = in_thread(offsetof(ThreadContext, countdown));
  masm_.load(long_, t0, countdown);
  masm_.arithmetic(Arithmetic::sub, long_, t0, t0, Address{ip, word_size + offsetof(layout::Charge, low_half)});
  masm_.branch(Condition::less, long_, t0, 0, alarm_is_near_);
  masm_.store(long_, countdown, t0);
  masm_.arithmetic(Arithmetic::add, long_, ip, ip, charge_length);
}

void Stubs::poll(bool is_after_load_pins) {
  masm_.branch(Condition::above_equal, long_, frame, frame_limit,
               is_after_load_pins ? poll_after_load_pins_ : poll_at_label_);
}

// One comparison serves for stack overflow and for safepoints.
void Stubs::enter_method(Reg entry) {
  if (entry == none) {
    masm_.load(int_, ip, entry_of(t0));
  } else {
    masm_.move(long_, ip, entry);
  }
  masm_.branch(Condition::above_equal, long_, frame, frame_limit, poll_at_entry_);
  masm_.dispatch(0);
}

void Stubs::reenter_method() {
  masm_.load(int_, t0, anchor_position);
  masm_.load(int_, ip, entry_of(t0));
  masm_.dispatch(0);
}

void Stubs::return_to_caller(bool has_value) {
  masm_.load(long_, ip, {frame, Frame::return_address_slot * int32_t{sizeof(Slot)}});
  masm_.load(long_, frame, {frame, Frame::caller_frame_slot * int32_t{sizeof(Slot)}});
  if (has_value) {
    masm_.load(int_, t0, {ip, result_word_offset});
    masm_.store(long_, {frame, 0, t0}, tos);
  }
  masm_.dispatch(0);
}

// Other threads add to the table and replace it. Acquiring the mask ensures that the table is at least that large.
// Acquiring an entry's selector ensures that its target has been written.
void Stubs::probe_selector_table(Reg klass, Reg selector, Label missed) {
  masm_.arithmetic(Arithmetic::and_, int_, t2, selector, ordered(at(klass, offsetof(KlassHeader, selector_mask))));
  masm_.load(int_, t3, at(klass, offsetof(KlassHeader, selector_table)));
  masm_.branch(Condition::not_equal, int_, selector, ordered({t3, offsetof(SelectorEntry, selector), t2}), missed);
  masm_.load(int_, t0, {t3, offsetof(SelectorEntry, target), t2});
}

}  // namespace vm
