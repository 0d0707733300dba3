#include "arch/x86_64/back_end/emitter.hpp"

#include "arch/x86_64/back_end/vector_loops.hpp"
#include "arch/x86_64/back_end/x86_back_end.hpp"
#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "object/klass.hpp"
#include "opto/graph/graph_dump.hpp"

namespace vm::opto {

using namespace asmjit::x86::regs;  // NOLINT(google-build-using-namespace)
using Entry = CodeOffsets::Entry;

CodeAddresses X86BackEnd::emit_code(const MachineCode& code, CodeBuffer& buffer, bool with_comments) const {
  return Emitter(code, helpers_, buffer, with_comments).run();
}

CodeAddresses Emitter::run() {
  as_.addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
  labels_.resize(code_.blocks.size());
  for (const uint32_t index : code_.layout) labels_[index] = as_.newLabel();
  handlers_.resize(code_.sites.sites.size());
  emit_entries();
  for (size_t i = 0; i < code_.layout.size(); i++) {
    next_block_ = i + 1 < code_.layout.size() ? code_.layout[i + 1] : 0;
    emit_block(code_.layout[i]);
  }
  emit_stubs();
  for (SiteAddress& site : addresses_.sites) {
    if (handlers_[site.site].isValid())
      site.handler = static_cast<uint32_t>(buffer_.holder().labelOffset(handlers_[site.site]));
  }
  return std::move(addresses_);
}

void Emitter::comment(std::string_view text) {
  if (with_comments_) buffer_.comment(text);
}

void Emitter::mark(Entry entry, std::string_view name) {
  buffer_.offsets().set(entry, as_.offset());
  comment(name);
}

// Records where the caller's return slot is at the next instruction, for a stack walk from a signal.
void Emitter::note_depth(uint32_t slots) {
  addresses_.depths.push_back({section_, static_cast<uint32_t>(as_.offset()), slots});
}

// The verified entry is aligned, and its first instruction fills a word at least, so that word can be patched.
// One comparison serves as the stack check and as a safepoint poll. A leaf method needs neither.
void Emitter::emit_entries() {
  if (code_.enters_at_loop) {
    mark(Entry::osr_entry, "OSR entry");
  } else {
    mark(Entry::entry, "entry, from the interpreter");
    as_.mov(eax, low_address(&code_.method.identity()));
    uint32_t slot = 0;
    const auto load = [&](BasicType type) {
      const BasicType kind = stack_type_of(type);
      if (slot < Registers::arguments)
        as_.mov(gp({Location::reg, slot}, kind), java_slot(static_cast<int>(slot), size_of(kind)));
      slot += slots_of(type);
    };
    if (!code_.method.flags().is_static()) load(BasicType::reference);
    code_.method.signature().for_each_parameter([&](std::string_view parameter) { load(basic_type_of(parameter[0])); });
    as_.align(asmjit::AlignMode::kCode, 16);
    mark(Entry::verified_entry, "verified entry, with the arguments in registers");
    if (std::ranges::any_of(code_.graph.nodes(),
                            [](const Node* node) { return node->op == Op::call && !node->is_removed; })) {
      as_.cmp(rsp, thread_word(offsetof(ThreadContext, native_stack_limit)));
      const asmjit::Label checked = as_.newLabel();
      as_.jb(out_of_line([this, checked] {
        note_depth(0);
        as_.lea(rbx, x86::ptr(checked));
        note_depth(0);
        as_.jmp(helpers_[Helper::poll_at_entry]);
      }));
      as_.bind(checked);
    }
    if (has_clock_ && code_.method.linker() == Linker::none) emit_clock_entry();
  }
  as_.sub(rsp, (code_.frame_slots() - 1) * sizeof(Slot));
  mark(Entry::frame_complete, "frame complete");
}

// The next instruction must leave the method.
void Emitter::pop_frame() {
  as_.add(rsp, (code_.frame_slots() - 1) * sizeof(Slot));
  note_depth(0);
}

void Emitter::emit_block(uint32_t index) {
  block_ = &code_.blocks[index];
  if (block_->starts_loop) as_.align(asmjit::AlignMode::kCode, 16);
  as_.bind(labels_[index]);
  if (with_comments_) comment(format("block {}", index));
  for (const MachineInstruction& instruction : block_->instructions) {
    if (instruction.node == nullptr) {
      move(instruction.result, instruction.operands[0], instruction.kind);
      continue;
    }
    if (with_comments_) comment(format("{}  {}", instruction.node->id, escaped(describe_node(*instruction.node))));
    emit_instruction(instruction);
  }
  const Node* last = block_->instructions.empty() ? nullptr : block_->instructions.back().node;
  if (!block_->successors.empty() && (last == nullptr || (last->op != Op::if_ && last->op != Op::switch_)))
    jump_to_successor(0);
}

void Emitter::emit_instruction(const MachineInstruction& instruction) {
  const Node& node = *instruction.node;
  const auto load_word = [&](const x86::Mem& word) { as_.mov(gp(instruction.result, BasicType::int_), word); };
  switch (node.op) {
    case Op::if_: return emit_if(instruction);
    case Op::switch_: return emit_switch(instruction);
    case Op::check:
      force_trap_sometimes(instruction);
      return branch(instruction, node.as<TestNode>().test.negated(), trap_label(instruction));
    case Op::trap: as_.call(trampoline_to(Helper::take_trap)); return note_site(instruction);
    case Op::poll: return emit_poll(instruction);
    case Op::charge: return emit_charge(instruction);
    case Op::note_run: return emit_note_run(node.as<RunNode>());
    case Op::call: return emit_call(instruction);
    case Op::vector_loop:
      emit_vector_loop(as_, buffer_, node.as<VectorLoopNode>());
      if (instruction.result.kind != Location::none) move(instruction.result, {Location::scratch}, node.kind());
      return;
    case Op::copy_elements: return emit_copy(instruction);
    case Op::new_instance:
    case Op::new_array: return emit_allocation(instruction);
    case Op::probe: return emit_probe(instruction);
    case Op::lock: return emit_lock(instruction);
    case Op::lock_mismatch: return emit_lock_mismatch(instruction);
    case Op::unlock: return emit_unlock();
    case Op::caught: return move(instruction.result, {Location::scratch}, BasicType::reference);
    case Op::raw_access: return emit_raw_access(instruction);
    case Op::select: return emit_select(instruction);
    case Op::store: return emit_store(instruction);
    case Op::load:
    case Op::ordered_load: return emit_load(instruction);
    case Op::compare_and_swap: return emit_compare_and_swap(instruction);
    case Op::fence: return masm_.full_barrier();
    case Op::class_of: return load_word(object_word(gp(instruction.operands[0]), Object::klass_offset));
    case Op::length_of: return load_word(object_word(gp(instruction.operands[0]), Object::length_offset));
    case Op::word_at:
      return load_word(
          x86::dword_ptr(gp(instruction.operands[0]), static_cast<int32_t>(node.as<WordNode>().displacement)));
    case Op::current_thread: return load_word(thread_word(offsetof(ThreadContext, current_object), 4));
    default: return node.is_exit() ? emit_exit(instruction) : emit_arithmetic(instruction);
  }
}

// The three handlers are in the instructions section, because CodeOffsets are offsets into it.
void Emitter::emit_stubs() {
  mark(Entry::unwind_handler, "unwind handler");
  as_.bind(unwind_handler_);
  pop_frame();
  as_.jmp(helpers_[Helper::unwind]);
  if (std::ranges::any_of(handlers_, &asmjit::Label::isValid)) {
    mark(Entry::exception_handler, "exception handler: the runtime has put the block's address in the frame");
    as_.mov(eax, pending_exception());
    as_.mov(pending_exception(), 0);
    as_.jmp(x86::qword_ptr(rsp));
  }
  mark(Entry::deopt_handler, "deoptimisation handler");
  const asmjit::Label self = as_.newLabel();
  as_.bind(self);
  as_.lea(rcx, x86::ptr(self));
  as_.push(rcx);
  note_depth(code_.frame_slots());
  as_.jmp(trampoline_to(Helper::take_trap));

  buffer_.switch_to(section_ = SectionKind::stubs, as_);
  comment("stubs");
  masm_.emit_out_of_line();
  buffer_.switch_to(SectionKind::constants, as_);
  for (const auto& [label, targets] : jump_tables_) {
    as_.bind(label);
    for (const asmjit::Label& target : targets) as_.embedLabel(target, sizeof(void*));
  }
}

// One jump for each helper, so that the calls to it need no relocation.
asmjit::Label Emitter::trampoline_to(Helper helper) {
  asmjit::Label& label = helper_jumps_[static_cast<size_t>(helper)];
  if (label.isValid()) return label;
  label = out_of_line([this, helper] {
    note_depth(code_.frame_slots());
    as_.jmp(helpers_[helper]);
  });
  return label;
}

x86::Gp Emitter::gp(Location location, BasicType kind) {
  const x86::Gpq whole = location.kind == Location::scratch ? rax : value_registers[location.index];
  return size_of(kind) == 8 ? x86::Gp(whole) : x86::Gp(whole.r32());
}

x86::Mem Emitter::memory(Location location, uint32_t size) {
  const auto index = static_cast<int32_t>(location.index);
  return location.kind == Location::frame_slot ? java_slot(index, size)
                                               : x86::ptr(rsp, (1 + index) * int{sizeof(Slot)}, size);
}

asmjit::Operand Emitter::source(Location location, BasicType kind) const {
  if (location.kind == Location::constant) return asmjit::Imm(constant_at(location).low);
  if (location.kind == Location::slot) return memory(location, size_of(kind));
  return is_floating_register(location) ? asmjit::Operand(xmm(location)) : gp(location, kind);
}

// No move comes between a comparison and its branch, so this may change the flags.
void Emitter::move_constant(const x86::Gp& to, const Type& constant) {
  const auto cell = reinterpret_cast<uintptr_t>(constant.object != nullptr ? constant.object->cell : nullptr);
  const uint64_t bits = size_of(constant.kind) == 4 ? static_cast<uint32_t>(constant.low) : constant.low;
  if (cell > INT32_MAX) {
    as_.mov(to.r64(), cell);
    as_.mov(to.r32(), x86::dword_ptr(to.r64()));
  } else if (cell != 0) {
    as_.mov(to.r32(), x86::dword_ptr_abs(cell));
  } else if (bits == 0) {
    as_.xor_(to.r32(), to.r32());
  } else {
    as_.mov(bits >> 32 == 0 ? x86::Gp(to.r32()) : x86::Gp(to.r64()), bits);
  }
}

void Emitter::move_to_integer(const x86::Gp& to, Location from, BasicType kind) {
  const bool is_wide = size_of(kind) == 8;
  const x86::Gp sized = is_wide ? x86::Gp(to.r64()) : x86::Gp(to.r32());
  if (from.kind == Location::constant) return move_constant(to, constant_at(from));
  if (is_floating_register(from)) {
    as_.emit(is_wide ? x86::Inst::kIdMovq : x86::Inst::kIdMovd, sized, xmm(from));
  } else if (from.kind == Location::slot || from.kind == Location::frame_slot) {
    as_.mov(sized, memory(from, size_of(kind)));
  } else {
    as_.mov(sized, gp(from, kind));
  }
}

void Emitter::move_to_floating(const x86::Xmm& to, Location from, BasicType kind) {
  const bool is_wide = size_of(kind) == 8;
  if (from.kind == Location::constant && constant_at(from).low == 0) {
    as_.xorps(to, to);
  } else if (from.kind == Location::constant) {
    as_.movsd(to, pooled(is_wide ? constant_at(from).low : static_cast<uint32_t>(constant_at(from).low)));
  } else if (is_floating_register(from)) {
    as_.movaps(to, xmm(from));
  } else if (from.kind == Location::slot || from.kind == Location::frame_slot) {
    as_.emit(is_wide ? x86::Inst::kIdMovsd : x86::Inst::kIdMovss, to, memory(from, size_of(kind)));
  } else {
    as_.emit(is_wide ? x86::Inst::kIdMovq : x86::Inst::kIdMovd, to, gp(from, kind));
  }
}

// A slot is always written whole.
void Emitter::move(Location to, Location from, BasicType kind) {
  if (to == from) return;
  if (is_floating_register(to)) return move_to_floating(xmm(to), from, kind);
  if (to.kind == Location::reg || to.kind == Location::scratch) return move_to_integer(gp(to), from, kind);
  if (is_floating_register(from)) {
    as_.movsd(memory(to, sizeof(Slot)), xmm(from));
  } else if (from.kind == Location::reg || from.kind == Location::scratch) {
    as_.mov(memory(to, sizeof(Slot)), gp(from));
  } else {
    move_to_integer(rcx, from, kind);
    as_.mov(memory(to, sizeof(Slot)), rcx);
  }
}

}  // namespace vm::opto
