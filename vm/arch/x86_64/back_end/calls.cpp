// Calls, traps, safepoint polls and returns.
#include "arch/x86_64/back_end/emitter.hpp"
#include "base/settings/options.hpp"
#include "object/klass.hpp"

namespace vm::opto {

using namespace asmjit::x86::regs;  // NOLINT(google-build-using-namespace)

// Records the return address of the call that was just emitted.
void Emitter::note_site(const MachineInstruction& instruction, bool is_forced) {
  addresses_.sites.push_back({instruction.site, section_, static_cast<uint32_t>(as_.offset()), 0, is_forced});
}

asmjit::Label Emitter::trap_label(const MachineInstruction& instruction, bool is_forced) {
  return out_of_line([this, &instruction, is_forced] {
    as_.call(trampoline_to(Helper::take_trap));
    note_site(instruction, is_forced);
  });
}

void Emitter::force_trap_sometimes(const MachineInstruction& instruction) {
  if (options().compiler.deopt_stress == 0) return;
  as_.mov(ecx, helpers_.stress_counter);
  as_.sub(x86::dword_ptr(rcx), 1);
  as_.jle(out_of_line([this, &instruction] {
    as_.mov(x86::dword_ptr(rcx), options().compiler.deopt_stress);
    as_.jmp(trap_label(instruction, true));
  }));
}

void Emitter::call_runtime(const RuntimeCall& function) {
  comment(function.name);
  as_.mov(rcx, reinterpret_cast<uintptr_t>(function.function));
  as_.call(trampoline_to(Helper::call_runtime));
}

void Emitter::emit_poll(const MachineInstruction& instruction) {
  const asmjit::Label done = as_.newLabel();
  if (has_clock_) test_countdown(instruction.node->as<PollNode>().charge, trap_label(instruction, true));
  as_.cmp(rbp, thread_word(offsetof(ThreadContext, frame_limit)));
  as_.jae(out_of_line([this, &instruction, done] {
    call_runtime(runtime::poll);
    note_site(instruction);
    as_.jmp(done);
  }));
  as_.bind(done);
  force_trap_sometimes(instruction);
}

void Emitter::emit_call(const MachineInstruction& instruction) {
  const auto& call = instruction.node->as<CallNode>();
  if (call.has_handler) handlers_[instruction.site] = successor(1);
  const auto advance = static_cast<int32_t>(call.state()->advance() * sizeof(Slot));
  if (advance != 0) as_.add(rbp, advance);
  if (call.function != nullptr && call.function->is_leaf) {
    as_.mov(rdi, rbp);
    as_.mov(rax, reinterpret_cast<uintptr_t>(call.function->function));
    as_.call(rax);
  } else if (call.function != nullptr) {
    call_runtime(*call.function);
    note_site(instruction);
  } else if (call.intrinsic != nullptr) {
    emit_intrinsic_call(instruction);
  } else {
    emit_java_call(instruction);
  }
  force_trap_sometimes(instruction);
  if (advance != 0) {
    test_countdown(0, trap_label(instruction, true));
    as_.sub(rbp, advance);
  }
  if (instruction.result.kind != Location::none) move(instruction.result, {Location::scratch}, call.kind());
}

// The receiver is in rsi.
void Emitter::emit_java_call(const MachineInstruction& instruction) {
  const auto& call = instruction.node->as<CallNode>();
  const asmjit::Label done = as_.newLabel();
  if (call.dispatch == CallNode::Dispatch::direct) {
    as_.mov(eax, low_address(call.method));
  } else if (call.dispatch == CallNode::Dispatch::vtable) {
    as_.mov(eax, object_word(rsi, Object::klass_offset));
    as_.mov(eax, x86::dword_ptr(rax, static_cast<int32_t>(call.method->vtable_offset())));
  } else {
    as_.mov(ebx, object_word(rsi, Object::klass_offset));
    as_.mov(ecx, low_address(call.selector));
    as_.mov(eax, x86::dword_ptr(rbx, offsetof(KlassHeader, selector_mask)));
    as_.and_(eax, ecx);
    as_.add(eax, x86::dword_ptr(rbx, offsetof(KlassHeader, selector_table)));
    as_.cmp(ecx, x86::dword_ptr(rax, offsetof(SelectorEntry, selector)));
    as_.jne(out_of_line([this, &instruction, done] {
      as_.call(helpers_[Helper::miss_selector]);
      note_site(instruction);
      as_.jmp(done);
    }));
    as_.mov(eax, x86::dword_ptr(rax, offsetof(SelectorEntry, target)));
  }
  as_.call(compiled_entry_of_eax());
  note_site(instruction);
  as_.bind(done);
}

// If the intrinsic declines, it has changed nothing.
void Emitter::emit_intrinsic_call(const MachineInstruction& instruction) {
  const auto& call = instruction.node->as<CallNode>();
  const asmjit::Label done = as_.newLabel();
  as_.mov(rdi, rbp);
  as_.mov(rax, reinterpret_cast<uintptr_t>(call.intrinsic));
  as_.call(rax);
  as_.test(eax, eax);
  as_.jz(out_of_line([this, &instruction, &call, done] {
    as_.mov(eax, low_address(call.method));
    as_.call(trampoline_to(Helper::call_with_frame));
    note_site(instruction);
    as_.jmp(done);
  }));
  as_.mov(rax, java_slot(0));
  as_.bind(done);
}

void Emitter::emit_exit(const MachineInstruction& instruction) {
  const Node& node = *instruction.node;
  if (node.op == Op::halt) {
    as_.ud2();
    return;
  }
  if (node.op == Op::tail_call || node.op == Op::tail_jump) {
    as_.mov(eax, value_registers[Registers::tail_target].r32());
    pop_frame();
    node.op == Op::tail_call ? as_.jmp(compiled_entry_of_eax()) : as_.jmp(helpers_[Helper::call_interpreter]);
    return;
  }
  if (node.operand_count() != 0) move({Location::scratch}, instruction.operands[0], node.operand(0)->kind());
  if (node.op == Op::rethrow) {
    as_.mov(pending_exception(), eax);
    as_.jmp(unwind_handler_);
    return;
  }
  pop_frame();
  as_.ret();
}

}  // namespace vm::opto
