#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/layouts.hpp"
#include "interp/protocol/locks.hpp"
#include "interp/slow_paths.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

// `kind` is LockEntry::for_method or 0.
void lock(Codelet& c, Reg object, int32_t kind) {
  const Reg flags = c.temporary();
  const Label done = c.masm.new_label();
  const Label slow = c.masm.out_of_line([&c, object, flags, done] {
    c.stubs.call_runtime(slow_path::lock, FrameState::instruction, {object, flags});
    c.masm.jump(done);
  });
  protocol::lock(c.masm, object, kind, flags, c.temporary(), slow);
  c.masm.bind(done);
}

// Releases the latest lock if this frame took it with `kind`, and otherwise goes to `slow`.
void unlock(Codelet& c, Reg top, int32_t kind, Label slow, Label done) {
  const Label contended = c.masm.out_of_line([&c, done] {
    c.stubs.call_runtime(protocol::wake_successor, FrameState::instruction, {t6});
    c.masm.jump(done);
  });
  protocol::compare_latest_lock(c.masm, top, kind, t6);
  c.masm.branch(Condition::not_equal, int_, t6, 0, slow);
  protocol::unlock(c.masm, top, t6, contended);
}

Reg load_lock_top(Codelet& c) {
  const Reg top = c.temporary();
  protocol::load_lock_top(c.masm, top);
  return top;
}

Label leave_frame_slowly(Codelet& c, Label done) {
  return c.masm.out_of_line([&c, done] {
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
  const Reg object = c.operand(reference);
  const Label done = c.masm.new_label();
  const Label slow = c.masm.out_of_line([&c, object, done] {
    c.stubs.call_runtime(slow_path::unlock, FrameState::instruction, {object});
    c.masm.jump(done);
  });
  c.check_not_null(object);
  const Reg top = load_lock_top(c);
  c.masm.branch(Condition::not_equal, int_, object, protocol::latest_locked_object(top), slow);
  unlock(c, top, 0, slow, done);
  c.masm.bind(done);
}

void unlock_method(Codelet& c, TemplateArg /*arg*/) {
  const Label done = c.masm.new_label();
  const Label slow = leave_frame_slowly(c, done);
  unlock(c, load_lock_top(c), LockEntry::for_method, slow, done);
  c.masm.bind(done);
}

// Before a return from a method that has a monitorenter.
void check_unlocked(Codelet& c, TemplateArg /*arg*/) {
  const Label done = c.masm.new_label();
  c.masm.load(int_, t6, protocol::latest_lock_flags(load_lock_top(c)));
  c.masm.arithmetic(Arithmetic::and_, int_, t6, t6, static_cast<int32_t>(LockEntry::frame_mask));
  c.masm.branch(Condition::equal, int_, t6, frame, leave_frame_slowly(c, done));
  c.masm.bind(done);
}

}  // namespace vm::generate
