#pragma once

#include <cstdint>

#include "arch/macro_assembler.hpp"
#include "object/object.hpp"

// The fast paths of runtime/monitors.cpp. A lock is a bit in the object's header, and a LockEntry on its owner's lock
// stack. `own_flags` is what this frame's entries hold, as a distance from Reg::frame: the holder, plus
// LockEntry::for_method where that applies.
namespace vm::protocol {

// Takes a free lock, or the one that this thread took last. Otherwise goes to `slow`, with the entry's flags in
// `flags`. Changes `flags` and `top`.
void lock(MacroAssembler& masm, Reg object, int32_t own_flags, Reg flags, Reg top, Label slow);

// The rest need the top of the lock stack in `top`, which this puts there.
void load_lock_top(MacroAssembler& masm, Reg top);
Address latest_locked_object(Reg top);
Address latest_lock_flags(Reg top);
// Sets `difference` to zero exactly if the latest entry has these flags, recursive or not.
void compare_latest_lock(MacroAssembler& masm, Reg top, int32_t own_flags, Reg difference);
// Pops the latest entry, which is this frame's. If that frees a lock that other threads want, goes to `contended` with
// the object in `object`: the caller must then call wake_successor(). Changes `top` and `object`.
void unlock(MacroAssembler& masm, Reg top, Reg object, Label contended);
// Reaches no safepoint.
void wake_successor(Ref object);

}  // namespace vm::protocol
