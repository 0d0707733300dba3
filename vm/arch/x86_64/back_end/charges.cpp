// The thread's clock: charging the countdown, testing it, and noting runs.
#include <bit>

#include "arch/x86_64/back_end/emitter.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/trail.hpp"

namespace vm::opto {

// Near an alarm, or near the end of the stack, the interpreter runs the call.
void Emitter::emit_clock_entry() {
  const asmjit::Label interpret = out_of_line([this] {
    note_depth(0);
    as_.jmp(helpers_[Helper::enter_interpreter]);
  });
  as_.cmp(x86::rbp, thread_word(offsetof(ThreadContext, compiled_frame_limit)));
  as_.jae(interpret);
  test_countdown(0, interpret);
}

void Emitter::subtract_from_countdown(int64_t amount) {
  if (amount == static_cast<int32_t>(amount)) {
    as_.sub(countdown_register, amount);
  } else {
    as_.sub(countdown_register, pooled(amount));
  }
}

void Emitter::test_countdown(int64_t charge, const asmjit::Label& if_near) {
  if (charge != 0) {
    subtract_from_countdown(charge);
  } else {
    as_.test(countdown_register, countdown_register);
  }
  as_.jl(if_near);
  if (!code_.has_steps || !BytecodeTracer::needs_test_of_steps()) return;
  as_.test(countdown_register.r32(), countdown_register.r32());
  as_.jl(if_near);
}

void Emitter::emit_charge(const MachineInstruction& instruction) {
  const Location amount = instruction.operands[0];
  if (amount.kind != Location::constant) {
    as_.sub(countdown_register, gp(amount));
  } else if (constant_at(amount).low != 0) {
    subtract_from_countdown(constant_at(amount).low);
  }
}

void Emitter::emit_note_run(const RunNode& node) {
  if (BytecodeTracer::counts_runs()) {
    as_.mov(x86::rax, thread_word(offsetof(ThreadContext, run_weight)));
    as_.mov(x86::ecx, node.run);
    as_.add(x86::qword_ptr(x86::rcx), x86::rax);
    return;
  }
  if (BytecodeTracer::trail_detail() == TrailDetail::callers) {
    as_.lea(x86::eax, java_slot(static_cast<int>(node.java_begin)));
    as_.mov(x86::dword_ptr(trail_register, offsetof(TrailEntry, run_address)), node.run);
    as_.mov(x86::dword_ptr(trail_register, offsetof(TrailEntry, frame_or_length)), x86::eax);
  } else {
    as_.mov(x86::rax, std::bit_cast<uint64_t>(TrailEntry{node.run, from_low<StepRun>(node.run)->length}));
    as_.mov(x86::qword_ptr(trail_register), x86::rax);
  }
  as_.add(trail_register, sizeof(TrailEntry));
  as_.mov(thread_word(offsetof(ThreadContext, trail_top)), trail_register);
}

}  // namespace vm::opto
