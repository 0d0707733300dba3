#pragma once

#include <asmjit/x86.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "arch/x86_64/operands.hpp"
#include "object/method.hpp"
#include "opto/back_end.hpp"
#include "runtime/thread.hpp"

// Compiled code keeps the interpreter's rbp (the Java frame), r15 (thread) and r12 (heap base). rax, rcx and xmm15 are
// scratch, and a call changes every other register. A callee gets its Method in eax and its arguments by slot, and
// gives its result's bits in rax. A 32-bit value in an integer register is zero-extended.
namespace vm::opto {

namespace x86 = asmjit::x86;

inline constexpr std::array<x86::Gpq, Registers::integers> value_registers = {
    x86::rsi, x86::rdi, x86::rdx, x86::r8, x86::r9, x86::r10, x86::r11, x86::rbx, x86::r13, x86::r14};

// With a clock, the thread's countdown is here while compiled code runs, and in the thread otherwise.
inline constexpr x86::Gpq countdown_register = value_registers.back();
// With a trail, this is a copy of the thread's trail_top. Reading that back for each run would take longer than the
// run.
inline constexpr x86::Gpq trail_register = value_registers[Registers::integers - 2];

// The scratch registers, for the MacroAssembler.
inline constexpr Reg rax_reg = reg_of(x86::rax);
inline constexpr Reg rcx_reg = reg_of(x86::rcx);

constexpr x86::Mem thread_word(size_t offset, uint32_t size = 8) {
  return x86::ptr(x86::r15, static_cast<int32_t>(offset), size);
}
constexpr x86::Mem pending_exception() { return thread_word(offsetof(ThreadContext, pending_exception), 4); }
constexpr x86::Mem java_slot(int index, uint32_t size = 8) {
  return x86::ptr(x86::rbp, index * int{sizeof(Slot)}, size);
}
inline x86::Mem object_word(const x86::Gp& object, uint32_t offset, uint32_t size = 4) {
  return x86::ptr(x86::r12, object.r64(), ref_shift, static_cast<int32_t>(offset), size);
}
constexpr x86::Mem compiled_entry_of_eax() { return x86::qword_ptr(x86::rax, Method::compiled_entry_offset); }

// As Float.NaN and Double.NaN have them.
constexpr uint64_t canonical_nan_bits(BasicType kind) {
  return kind == BasicType::double_ ? 0x7ff8ULL << 48 : 0x7fc0U << 16;
}

// The stubs that only the back end knows. All but the last two expect a site's address on top of the stack.
enum class Helper : uint8_t {
  call_runtime,       // rcx is the function. Keeps every register but the scratch ones.
  take_trap,          // rax is the result of the site's call, if it has one.
  unwind,             // The exception is pending.
  call_interpreter,   // As a Method's entry.
  call_with_frame,    // The same, for arguments that are in the Java frame.
  poll_at_entry,      // As a Method's entry, with the address after its check of the stack in rbx.
  enter_interpreter,  // As a Method's entry, for a call that must run in the traced stream.
  miss_selector,      // As an entry, with the selector in ecx.
  search_supertypes,  // Sets the zero flag if class eax is a subtype of class ecx. Keeps the others.
  copy_bytes,         // From rax to rcx, as many as the first Java slot says. Changes only rax and xmm15.
  count,
};

// The addresses that compiled code uses and SharedCode does not list.
struct Helpers {
  LowAddress& operator[](Helper helper) { return stubs[static_cast<size_t>(helper)]; }
  LowAddress operator[](Helper helper) const { return stubs[static_cast<size_t>(helper)]; }

  std::array<LowAddress, static_cast<size_t>(Helper::count)> stubs{};
  LowAddress stress_counter = 0;  // Counts down for --deopt-stress.
};

}  // namespace vm::opto
