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
Reg copy_homes(Codelet& c, Reg new_frame, int first_word) {
  const Reg homes = c.load_fixed_word(first_word);
  const Reg index = c.load_fixed_word(first_word + 1);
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
  c.masm.load(int_, t6, c.fixed_word(1));
  c.masm.load(reference, t6, {t6});
  if (count <= static_cast<int>(max_operands)) {
    c.masm.store(long_, {new_frame, count * slot_size}, t6);
    return;
  }
  c.masm.load(int_, t7, c.fixed_word(5));
  c.masm.store(long_, {new_frame, 0, t7, 3}, t6);
}

// Finding the entry is a chain of up to five loads, and all that the callee does would wait for it. So the call
// remembers an entry, now in t7, and only checks it. A wrong guess is seldom replaced, because threads share the
// stream.
void enter_by_guess(Codelet& c, int word) {
  constexpr int32_t misses_per_update = 61;
  const Address guess{ip, c.fixed_word(word).offset - c.length()};
  const Address countdown = in_thread(offsetof(ThreadContext, misses_until_guess));
  const Label update = c.out_of_line([&c, guess, countdown] {
    c.masm.store(int_, countdown, misses_per_update);
    c.masm.load(int_, t7, entry_of(t0));
    c.masm.store(int_, guess, t7);
    c.masm.jump(c.stubs.call_method);
  });
  c.masm.branch(Condition::not_equal, int_, t7, entry_of(t0), c.out_of_line([&c, countdown, update] {
    c.masm.count_down(int_, countdown, update);
    c.stubs.enter_method();
  }));
  c.stubs.enter_method(t7);
}

}  // namespace

// The call builds the callee's frame, past the end of its own, from wherever the arguments are.
void call(Codelet& c, TemplateArg arg) {
  const auto kind = arg.as<CallKind>();
  const int count = arg.extra;
  const int frame_word = kind >= CallKind::linked_static ? 2 : 1;
  const Reg method = c.temporary();  // t0
  const Reg target = c.temporary();  // t1
  const Reg new_frame = c.load_fixed_word(frame_word);
  c.masm.arithmetic(Arithmetic::add, long_, new_frame, new_frame, frame);
  const Reg receiver = count > static_cast<int>(max_operands) ? copy_homes(c, new_frame, frame_word + 2)
                                                              : copy_operands(c, new_frame, count);
  if (kind == CallKind::linked_static || kind == CallKind::linked_direct) pass_appendix(c, new_frame, count);
  if (takes_receiver(kind)) c.check_not_null(receiver);

  const bool dispatches = kind == CallKind::vtable || kind == CallKind::selector;
  c.masm.load(int_, dispatches ? target : method, c.fixed_word(0));
  if (dispatches) c.masm.load(int_, t6, in_object(receiver, Object::klass_offset));
  c.skip_result();
  c.masm.load(int_, t7, c.fixed_word(frame_word + 1));
  c.push_frame(new_frame);

  if (kind == CallKind::vtable) c.masm.load(int_, method, {t6, 0, target});
  if (kind == CallKind::selector) c.stubs.probe_selector_table(t6, target, c.stubs.selector_miss);
  if (kind == CallKind::invoke_basic) c.stubs.find_target_of_handle(receiver);
  if (kind == CallKind::link_to_static) c.stubs.find_target_of_member();
  if (uses(Technique::entry_guess)) {
    enter_by_guess(c, frame_word + 1);
  } else {
    c.stubs.enter_method();
  }
  c.omit_dispatch();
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
