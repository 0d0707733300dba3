#include "interp/protocol/locks.hpp"

#include <cstddef>

#include "interp/addresses.hpp"
#include "interp/slow_paths.hpp"
#include "runtime/monitors.hpp"
#include "runtime/thread.hpp"

namespace vm::protocol {

using enum BasicType;

namespace {

constexpr int32_t lock_entry_size = sizeof(LockEntry);
constexpr Address lock_stack_top{Reg::thread, offsetof(ThreadContext, locks_top)};
constexpr Address lock_stack_end{Reg::thread, offsetof(ThreadContext, locks_end)};

Address object_in(Reg entry) { return at(entry, offsetof(LockEntry, object)); }
Address flags_in(Reg entry) { return at(entry, offsetof(LockEntry, flags)); }
Address mark_of(Reg object) { return in_object(object, Object::mark_offset); }

}  // namespace

void load_lock_top(MacroAssembler& masm, Reg top) { masm.load(long_, top, lock_stack_top); }

// An empty lock stack has an entry below it, with a null object.
Address latest_locked_object(Reg top) { return {top, object_in(top).offset - lock_entry_size}; }

Address latest_lock_flags(Reg top) { return {top, flags_in(top).offset - lock_entry_size}; }

void lock(MacroAssembler& masm, Reg object, int32_t own_flags, Reg flags, Reg top, Label slow) {
  const Label push = masm.new_label();
  const Label held_already = masm.out_of_line([=, &masm] {
    masm.arithmetic(Arithmetic::or_, int_, flags, flags, int32_t{LockEntry::recursive});
    masm.jump(push);
  });
  masm.arithmetic(Arithmetic::add, int_, flags, Reg::frame, own_flags);
  load_lock_top(masm, top);
  masm.branch(Condition::equal, long_, top, lock_stack_end, slow);
  masm.branch(Condition::equal, int_, object, latest_locked_object(top), held_already);
  masm.set_bit(mark_of(object), Mark::locked, slow);
  masm.bind(push);
  masm.store(reference, object_in(top), object);
  masm.store(int_, flags_in(top), flags);
  masm.arithmetic(Arithmetic::add, long_, top, top, lock_entry_size);
  masm.store(long_, lock_stack_top, top);
}

void compare_latest_lock(MacroAssembler& masm, Reg top, int32_t own_flags, Reg difference) {
  masm.arithmetic(Arithmetic::add, int_, difference, Reg::frame, own_flags);
  masm.arithmetic(Arithmetic::xor_, int_, difference, difference, latest_lock_flags(top));
  masm.arithmetic(Arithmetic::and_, int_, difference, difference, ~int32_t{LockEntry::recursive});
}

// A thread sets has_monitor before its last try for the lock. So if that try failed, the test here sees the bit.
// The pop comes last, because an atomic instruction waits for earlier stores.
void unlock(MacroAssembler& masm, Reg top, Reg object, Label contended) {
  const Label pop = masm.new_label();
  const Label pop_contended = masm.out_of_line([=, &masm] {
    masm.store(long_, lock_stack_top, top);
    masm.jump(contended);
  });
  masm.arithmetic(Arithmetic::sub, long_, top, top, lock_entry_size);
  masm.branch_on_bits(Condition::not_equal, flags_in(top), int32_t{LockEntry::recursive}, pop);
  masm.load(reference, object, object_in(top));
  masm.clear_bit(mark_of(object), Mark::locked);
  masm.branch_on_bits(Condition::not_equal, mark_of(object), int32_t{Mark::has_monitor}, pop_contended);
  masm.bind(pop);
  masm.store(long_, lock_stack_top, top);
}

void wake_successor(Ref object) {
  slow_path::guarded([&] { wake_one_entering(Handle(object)); });
}

}  // namespace vm::protocol
