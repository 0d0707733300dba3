#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/layouts.hpp"
#include "interp/slow_paths.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

constexpr int32_t entry_size = sizeof(LockEntry);
constexpr Address locks_top{thread, offsetof(ThreadContext, locks_top)};

// Of the entry `back` places below `top`.
Address object_of(Reg top, int back) { return {top, int32_t{offsetof(LockEntry, object)} - back * entry_size}; }
Address flags_of(Reg top, int back) { return {top, int32_t{offsetof(LockEntry, flags)} - back * entry_size}; }

// Stays in generated code for a free lock, and for the one that this thread took last.
void lock(Codelet& c, Reg operand, int32_t kind) {
  const Reg object = c.temporary();
  const Reg flags = c.temporary();
  const Reg top = c.temporary();
  const Label push = c.masm.new_label();
  const Label done = c.masm.new_label();
  const Label slow = c.out_of_line([&c, object, flags, done] {
    c.stubs.call_runtime(slow_path::lock, FrameState::instruction, {object, flags});
    c.masm.jump(done);
  });
  c.masm.move(reference, object, operand);
  c.masm.arithmetic(Arithmetic::or_, int_, flags, frame, kind);
  c.masm.load(long_, top, locks_top);
  c.masm.branch(Condition::equal, long_, top, in_thread(offsetof(ThreadContext, locks_end)), slow);
  c.masm.load(int_, t6, in_object(object, Object::mark_offset));
  c.masm.branch_on_bits(Condition::not_equal, t6, int32_t{Mark::locked}, c.out_of_line([=, &c] {
    c.masm.branch(Condition::not_equal, int_, object, object_of(top, 1), slow);
    c.masm.arithmetic(Arithmetic::or_, int_, flags, flags, int32_t{LockEntry::recursive});
    c.masm.jump(push);
  }));
  c.masm.arithmetic(Arithmetic::or_, int_, t7, t6, int32_t{Mark::locked});
  c.masm.compare_and_swap(in_object(object, Object::mark_offset), t6, t7, slow);
  c.masm.bind(push);
  c.masm.store(reference, object_of(top, 0), object);
  c.masm.store(int_, flags_of(top, 0), flags);
  c.masm.load_address(top, {top, entry_size});
  c.masm.store(long_, locks_top, top);
  c.masm.bind(done);
}

// Pops the top entry, which holds `object`, if this frame pushed it with `kind` and no thread needs waking.
void unlock(Codelet& c, Reg top, Reg object, int32_t kind, Label slow) {
  const Label pop = c.masm.new_label();
  c.masm.arithmetic(Arithmetic::or_, int_, t6, frame, kind);
  c.masm.arithmetic(Arithmetic::xor_, int_, t6, t6, flags_of(top, 1));
  c.masm.branch(Condition::not_equal, int_, t6, 0, c.out_of_line([=, &c] {
    c.masm.branch(Condition::equal, int_, t6, int32_t{LockEntry::recursive}, pop);
    c.masm.jump(slow);
  }));
  c.masm.load(int_, t6, in_object(object, Object::mark_offset));
  c.masm.branch_on_bits(Condition::not_equal, t6, int32_t{Mark::has_monitor}, slow);
  c.masm.arithmetic(Arithmetic::xor_, int_, t7, t6, int32_t{Mark::locked});
  c.masm.compare_and_swap(in_object(object, Object::mark_offset), t6, t7, slow);
  c.masm.bind(pop);
  c.masm.load_address(top, {top, -entry_size});
  c.masm.store(long_, locks_top, top);
}

Reg load_locks_top(Codelet& c) {
  const Reg top = c.temporary();
  c.masm.load(long_, top, locks_top);
  return top;
}

Label leave_frame_slowly(Codelet& c, Label done) {
  return c.out_of_line([&c, done] {
    c.stubs.call_runtime(slow_path::release_frame_locks, FrameState::instruction);
    c.masm.jump(done);
  });
}

}  // namespace

void monitor_enter(Codelet& c, TemplateArg arg) {
  const Reg object = c.operand(reference);
  c.check_not_null(object);
  lock(c, object, arg.detail);
}

void lock_class(Codelet& c, TemplateArg arg) {
  c.masm.load(reference, tos, {c.load_word(&layout::ClassLock::mirror_cell)});
  lock(c, tos, arg.detail);
}

void monitor_exit(Codelet& c, TemplateArg /*arg*/) {
  const Reg object = c.temporary();
  const Label done = c.masm.new_label();
  const Label slow = c.out_of_line([&c, object, done] {
    c.stubs.call_runtime(slow_path::unlock, FrameState::instruction, {object});
    c.masm.jump(done);
  });
  c.masm.move(reference, object, c.operand(reference));
  c.check_not_null(object);
  const Reg top = load_locks_top(c);
  c.masm.branch(Condition::not_equal, int_, object, object_of(top, 1), slow);
  unlock(c, top, object, 0, slow);
  c.masm.bind(done);
}

void unlock_method(Codelet& c, TemplateArg /*arg*/) {
  const Reg object = c.temporary();
  const Reg top = load_locks_top(c);
  const Label done = c.masm.new_label();
  c.masm.load(reference, object, object_of(top, 1));
  unlock(c, top, object, LockEntry::for_method, leave_frame_slowly(c, done));
  c.masm.bind(done);
}

// Before a return from a method that has a monitorenter.
void check_unlocked(Codelet& c, TemplateArg /*arg*/) {
  const Label done = c.masm.new_label();
  c.masm.load(int_, t6, flags_of(load_locks_top(c), 1));
  c.masm.arithmetic(Arithmetic::and_, int_, t6, t6, static_cast<int32_t>(LockEntry::frame_mask));
  c.masm.branch(Condition::equal, int_, t6, frame, leave_frame_slowly(c, done));
  c.masm.bind(done);
}

}  // namespace vm::generate
