#include "base/settings/techniques.hpp"
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/template_id.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

constexpr int32_t slot_size = sizeof(Slot);

// Returns the first argument's register.
Reg copy_operands(Codelet& c, Reg new_frame, int count) {
  Reg first = none;
  for (int i = 0; i < count; i++) {
    const Reg value = c.slot_operand();
    c.masm.store(long_, {new_frame, i * slot_size}, value);
    if (i == 0) {
      first = value;
    } else {
      c.release(value);
    }
  }
  return first;
}

// The arguments are in their homes. Copies from the last down, so the first is what is left in the register.
template <typename Words>
Reg copy_homes(Codelet& c, Reg new_frame) {
  const Reg homes = c.load_word(&Words::first_argument);
  const Reg index = c.load_word(&Words::argument_slots);
  const Label next = c.masm.new_label();
  c.masm.arithmetic(Arithmetic::add, long_, homes, homes, frame);
  c.masm.bind(next);
  c.masm.arithmetic(Arithmetic::sub, int_, index, index, 1);
  c.masm.load(long_, tos, {homes, 0, index, 3});
  c.masm.store(long_, {new_frame, 0, index, 3}, tos);
  c.masm.branch(Condition::not_equal, int_, index, 0, next);
  return tos;
}

// A call with no appendix passes a null after its arguments, where the callee does not look.
void pass_appendix(Codelet& c, Reg new_frame, int count) {
  using Words = layout::LongCall<layout::LinkedCallee>;
  c.masm.load(int_, t6, c.word(&Words::appendix_cell));
  c.masm.load(reference, t6, {t6});
  if (count <= static_cast<int>(max_operands)) {
    c.masm.store(long_, {new_frame, count * slot_size}, t6);
    return;
  }
  c.masm.load(int_, t7, c.word(&Words::argument_slots));
  c.masm.store(long_, {new_frame, 0, t7, 3}, t6);
}

// Finding the callee's entry takes up to five dependent loads, which would delay all that the callee does. So the call
// remembers an entry, now in t7, and jumps there once a predicted branch has checked it. Only one miss in many replaces
// the guess, because threads share the stream.
void enter_by_guess(Codelet& c, Address likely_entry) {
  constexpr int32_t misses_per_update = 61;
  const Address guess{ip, likely_entry.offset - c.length()};  // ip is past the call by now.
  const Address countdown = in_thread(offsetof(ThreadContext, misses_until_guess));
  const Label missed = c.masm.new_label();
  const Label update = c.masm.new_label();
  c.masm.branch(Condition::not_equal, int_, t7, entry_of(t0), missed);
  c.stubs.enter_method(t7);

  // A call with several targets misses often, so this stays beside the fast path.
  c.masm.bind(missed);
  c.masm.count_down(int_, countdown, update);
  c.stubs.enter_method();

  c.masm.bind(update);
  c.masm.store(int_, countdown, misses_per_update);
  c.masm.load(int_, t7, entry_of(t0));
  c.masm.store(int_, guess, t7);
  c.masm.jump(c.stubs.call_method);
}

// The call builds the callee's frame, past the end of its own, from wherever the arguments are.
template <typename Resolved>
void build_frame_and_enter(Codelet& c, TemplateArg arg) {
  using Words = layout::LongCall<Resolved>;
  const auto kind = arg.as<CallKind>();
  const int count = arg.extra;
  const Reg method = c.temporary();  // t0
  const Reg target = c.temporary();  // t1
  const Reg new_frame = c.temporary();
  if (c.tuning.detail != 0) {
    c.masm.load_address(new_frame, {frame, c.tuning.detail});
  } else {
    c.masm.load(int_, new_frame, c.word(&Words::callee_frame));
    c.masm.arithmetic(Arithmetic::add, long_, new_frame, new_frame, frame);
  }
  const Reg receiver =
      count > static_cast<int>(max_operands) ? copy_homes<Words>(c, new_frame) : copy_operands(c, new_frame, count);
  if (kind == CallKind::linked_static || kind == CallKind::linked_direct) pass_appendix(c, new_frame, count);
  if (takes_receiver(kind)) c.check_not_null(receiver);

  const bool dispatches = kind == CallKind::vtable || kind == CallKind::selector;
  c.masm.load(int_, dispatches ? target : method, c.word(&Words::target));
  if (dispatches) c.masm.load(int_, t6, in_object(receiver, Object::klass_offset));
  c.skip_result();
  c.masm.load(int_, t7, c.word(&Words::likely_entry));
  c.push_frame(new_frame);

  if (kind == CallKind::vtable) c.masm.load(int_, method, {t6, 0, target});
  if (kind == CallKind::selector) c.stubs.probe_selector_table(t6, target, c.stubs.selector_miss);
  if (kind == CallKind::invoke_basic) c.stubs.find_target_of_handle(receiver);
  if (kind == CallKind::link_to_static) c.stubs.find_target_of_member();
  if (uses(Technique::entry_guess)) {
    enter_by_guess(c, c.word(&Words::likely_entry));
  } else {
    c.stubs.enter_method();
  }
  c.omit_dispatch();
}

}  // namespace

void call(Codelet& c, TemplateArg arg) {
  if (is_linked(arg.as<CallKind>())) return build_frame_and_enter<layout::LinkedCallee>(c, arg);
  build_frame_and_enter<layout::Callee>(c, arg);
}

// The caller finds the value's bits in tos, a floating one in float_tos too, and both in its result slot.
void return_value(Codelet& c, TemplateArg arg) {
  const Reg value = c.operand(arg.type);
  if (is_floating(arg.type)) {
    c.masm.move(arg.type, tos, value);
  } else if (arg.type == boolean) {
    c.masm.arithmetic(Arithmetic::and_, int_, tos, value, 1);
  } else if (size_of(arg.type) < 4) {
    c.masm.convert(arg.type, tos, int_, value);
  }
  c.stubs.return_to_caller(true);
}

void return_void(Codelet& c, TemplateArg /*arg*/) { c.stubs.return_to_caller(false); }

void throw_exception(Codelet& c, TemplateArg /*arg*/) {
  const Reg exception = c.operand(reference);
  c.check_not_null(exception);
  c.masm.store(reference, in_thread(offsetof(ThreadContext, pending_exception)), exception);
  c.stubs.anchor_frame(FrameState::faulted);
  c.masm.jump(c.stubs.unwind);
}

}  // namespace vm::generate
