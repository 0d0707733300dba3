#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "arch/x86_64/back_end/conventions.hpp"
#include "opto/code/runtime_calls.hpp"

namespace vm::opto {

// Encodes MachineInstructions. Each writes its result last, since that may be in an operand's register.
class Emitter {
 public:
  Emitter(const MachineCode& code, const Helpers& helpers, CodeBuffer& buffer, bool with_comments)
      : code_(code), helpers_(helpers), buffer_(buffer), with_comments_(with_comments) {}

  CodeAddresses run();

 private:
  // emitter.cpp: the frame, blocks and moves.
  void emit_entries();
  void emit_block(uint32_t index);
  void emit_instruction(const MachineInstruction& instruction);
  void emit_stubs();
  void mark(CodeOffsets::Entry entry, std::string_view name);
  void note_depth(uint32_t slots);
  void pop_frame();
  void comment(std::string_view text);
  void move(Location to, Location from, BasicType kind);
  void move_constant(const x86::Gp& to, const Type& constant);
  void move_to_floating(const x86::Xmm& to, Location from, BasicType kind);
  void move_to_integer(const x86::Gp& to, Location from, BasicType kind);
  static x86::Gp gp(Location location, BasicType kind = BasicType::long_);
  static x86::Xmm xmm(Location location) { return x86::xmm(location.index - Registers::integers); }
  static Reg reg(Location location) {
    return is_floating_register(location) ? reg_of(xmm(location)) : reg_of(gp(location));
  }
  static bool is_floating_register(Location location) {
    return location.kind == Location::reg && location.index >= Registers::integers;
  }
  static x86::Mem memory(Location location, uint32_t size);
  asmjit::Operand source(Location location, BasicType kind) const;
  const Type& constant_at(Location location) const { return code_.graph.nodes()[location.index]->type; }
  // Code that seldom runs goes in the stubs section.
  asmjit::Label out_of_line(std::function<void()> body) { return native(masm_.out_of_line(std::move(body))); }
  asmjit::Label trampoline_to(Helper helper);
  x86::Mem pooled(uint64_t bits) { return x86::qword_ptr(buffer_.constant(bits, as_)); }

  // arithmetic.cpp
  void emit_arithmetic(const MachineInstruction& instruction);
  void emit_binary(const MachineInstruction& instruction);
  void emit_shift(const MachineInstruction& instruction);
  void emit_wide_product(const MachineInstruction& instruction);
  void emit_floating_unary(const MachineInstruction& instruction);
  void emit_floating_extreme(const MachineInstruction& instruction);
  void emit_fused_multiply_add(const MachineInstruction& instruction);
  void emit_conversion(const MachineInstruction& instruction);

  // branches.cpp
  asmjit::Label successor(size_t index) const { return labels_[block_->successors[index]]; }
  void jump_to_successor(size_t index);
  void emit_if(const MachineInstruction& instruction);
  void branch(const MachineInstruction& instruction, Test test, const asmjit::Label& target);
  void branch_on_type(const MachineInstruction& instruction, bool if_fits, const asmjit::Label& target);
  void emit_select(const MachineInstruction& instruction);
  void emit_switch(const MachineInstruction& instruction);
  void emit_search(const x86::Gp& key, std::span<const SwitchNode::Range> ranges);
  void emit_table(const x86::Gp& key, std::span<const SwitchNode::Range> ranges);

  // objects.cpp
  Address address_of_access(const MachineInstruction& instruction);
  void emit_load(const MachineInstruction& instruction);
  void emit_store(const MachineInstruction& instruction);
  void emit_raw_access(const MachineInstruction& instruction);
  void emit_compare_and_swap(const MachineInstruction& instruction);
  void emit_allocation(const MachineInstruction& instruction);
  void emit_probe(const MachineInstruction& instruction);  // probes.cpp
  void emit_copy(const MachineInstruction& instruction);   // short_copies.cpp
  void count_allocation(const Klass& klass, Location length);
  void emit_lock(const MachineInstruction& instruction);
  void emit_lock_mismatch(const MachineInstruction& instruction);
  void emit_unlock();

  // charges.cpp
  void emit_clock_entry();
  void subtract_from_countdown(int64_t amount);
  void test_countdown(int64_t charge, const asmjit::Label& if_near);
  void emit_charge(const MachineInstruction& instruction);
  void emit_note_run(const RunNode& node);

  // calls.cpp
  void note_site(const MachineInstruction& instruction, bool is_forced = false);
  asmjit::Label trap_label(const MachineInstruction& instruction, bool is_forced = false);
  void force_trap_sometimes(const MachineInstruction& instruction);
  void call_runtime(const RuntimeCall& function);
  void emit_poll(const MachineInstruction& instruction);
  void emit_call(const MachineInstruction& instruction);
  void emit_java_call(const MachineInstruction& instruction);
  void emit_intrinsic_call(const MachineInstruction& instruction);
  void emit_exit(const MachineInstruction& instruction);

  const MachineCode& code_;
  const Helpers& helpers_;
  CodeBuffer& buffer_;
  const std::unique_ptr<MacroAssembler> owned_masm_ = make_macro_assembler(buffer_);
  MacroAssembler& masm_ = *owned_masm_;
  x86::Assembler& as_ = static_cast<x86::Assembler&>(masm_.assembler());
  const bool with_comments_;
  const bool has_clock_ = options().schedule.has_clock;
  std::vector<asmjit::Label> labels_;  // By block.
  const MachineBlock* block_ = nullptr;
  uint32_t next_block_ = 0;
  SectionKind section_ = SectionKind::instructions;
  asmjit::Label unwind_handler_ = as_.newLabel();
  std::array<asmjit::Label, static_cast<size_t>(Helper::count)> helper_jumps_;
  std::vector<std::pair<asmjit::Label, std::vector<asmjit::Label>>> jump_tables_;
  CodeAddresses addresses_;
  std::vector<asmjit::Label> handlers_;  // By site of the table.
};

}  // namespace vm::opto
