// Loads, stores, allocation and locks.
#include "arch/x86_64/back_end/emitter.hpp"
#include "arch/x86_64/java_arithmetic.hpp"
#include "object/klass.hpp"

namespace vm::opto {

using namespace asmjit::x86::regs;  // NOLINT(google-build-using-namespace)

namespace {

const x86::Mem buffer_top = thread_word(offsetof(ThreadContext, allocation) + offsetof(AllocationBuffer, top));
const x86::Mem buffer_end = thread_word(offsetof(ThreadContext, allocation) + offsetof(AllocationBuffer, end));
const x86::Mem top_of_locks = thread_word(offsetof(ThreadContext, locks_top));
constexpr int32_t lock_entry_size = sizeof(LockEntry);

// Of the entry `back` places below rcx.
x86::Mem locked_object(int back) {
  return x86::dword_ptr(rcx, int32_t{offsetof(LockEntry, object)} - back * lock_entry_size);
}
x86::Mem lock_flags(int back) {
  return x86::dword_ptr(rcx, int32_t{offsetof(LockEntry, flags)} - back * lock_entry_size);
}
// For lea: the flags of an entry that this run of frames has pushed.
x86::Mem own_flags(int64_t kind) {
  return x86::ptr(rbp, static_cast<int32_t>(kind) - Frame::lock_holder_distance * int{sizeof(Slot)});
}

// Whether no collection can have come between the allocation of the object and this store to it.
bool is_to_new_object(const AccessNode& store) {
  constexpr int farthest = 40;
  const Node* control = store.control();
  for (int i = 0; i < farthest && !control->has(OpInfo::stateful) && !control->is_merge() && control->op != Op::start;
       i++)
    control = control->control();
  return control == store.base()->uncast() && control->op == Op::new_instance;
}

}  // namespace

// May use rcx. An int for a base is an address in low memory.
x86::Mem Emitter::address_of_access(const MachineInstruction& instruction) {
  const auto& access = instruction.node->as<AccessNode>();
  const x86::Gp base = gp(instruction.operands[0]);
  const Location index = instruction.operands[1];
  const uint32_t size = size_of(access.stored_type);
  if (!access.base()->type.is_reference()) return x86::ptr(base, static_cast<int32_t>(access.offset), size);
  if (index.kind == Location::none) return object_word(base, access.offset, size);
  if (index.kind == Location::constant)
    return object_word(base, access.offset + (constant_at(index).low << access.shift), size);
  as_.lea(rcx, object_word(base, 0));
  return x86::ptr(rcx, gp(index), access.shift, static_cast<int32_t>(access.offset), size);
}

void Emitter::emit_load(const MachineInstruction& instruction) {
  const BasicType type = instruction.node->as<AccessNode>().stored_type;
  const x86::Mem place = address_of_access(instruction);
  as_.emit(is_floating(type) ? floating_move(type) : extending_move(type),
           source(instruction.result, stack_type_of(type)), place);
}

void Emitter::emit_store(const MachineInstruction& instruction) {
  const auto& store = instruction.node->as<AccessNode>();
  const BasicType type = store.stored_type;
  const Location value = instruction.operands[2];
  const x86::Mem place = address_of_access(instruction);
  if (value.kind == Location::constant) {
    const int64_t bits = constant_at(value).low;
    as_.mov(place, size_of(type) == 1   ? static_cast<int8_t>(bits)
                   : size_of(type) == 2 ? static_cast<int16_t>(bits)
                                        : bits);
  } else if (is_floating(type)) {
    as_.emit(floating_move(type), place, xmm(value));
  } else {
    as_.mov(place, part_of(gp(value), type));
    if (type == BasicType::reference && !is_to_new_object(store)) mark_card(instruction);
  }
}

void Emitter::emit_raw_access(const MachineInstruction& instruction) {
  const auto type = static_cast<BasicType>(instruction.node->detail);
  const x86::Mem place = x86::ptr(gp(instruction.operands[0]), 0, size_of(type));
  out_of_line([this, &instruction, faulting = static_cast<uint32_t>(as_.offset())] {
    addresses_.faults.push_back({faulting, static_cast<uint32_t>(as_.offset())});
    as_.call(label_of(Helper::take_trap));
    note_site(instruction);
  });
  if (instruction.result.kind != Location::none) {
    as_.emit(is_floating(type) ? floating_move(type) : extending_move(type),
             source(instruction.result, stack_type_of(type)), place);
  } else if (is_floating(type)) {
    as_.emit(floating_move(type), place, xmm(instruction.operands[1]));
  } else {
    as_.mov(place, part_of(gp(instruction.operands[1]), type));
  }
}

// Changes rcx and the flags.
void Emitter::mark_card(const MachineInstruction& instruction) {
  const auto& access = instruction.node->as<AccessNode>();
  const Location index = instruction.operands[1];
  const int64_t offset =
      access.offset + (index.kind == Location::constant ? constant_at(index).low << access.shift : 0);
  as_.lea(rcx, x86::ptr(offset, gp(instruction.operands[0]), ref_shift));
  if (index.kind == Location::reg) as_.lea(rcx, x86::ptr(rcx, gp(index), access.shift));
  as_.shr(rcx, card_shift);
  as_.mov(x86::byte_ptr(r12, rcx, 0, static_cast<int32_t>(-card_table_size)), dirty_card);
}

void Emitter::emit_compare_and_swap(const MachineInstruction& instruction) {
  const BasicType type = instruction.node->as<AccessNode>().stored_type;
  const x86::Mem place = address_of_access(instruction);
  as_.mov(rax, gp(instruction.operands[2]));
  as_.lock().cmpxchg(place, gp(instruction.operands[3], type), gp({Location::scratch}, type));
  as_.sete(al);
  if (type == BasicType::reference) mark_card(instruction);
  as_.movzx(gp(instruction.result, BasicType::int_), al);
}

// The thread's buffer is zeroed already. rax is the object's offset, then its reference.
void Emitter::emit_allocation(const MachineInstruction& instruction) {
  const auto address = static_cast<LowAddress>(instruction.node->detail);
  const Klass* klass = from_low<Klass>(address);
  const Location length = instruction.operands[0];
  const asmjit::Label done = as_.newLabel();
  as_.mov(rax, buffer_top);
  if (length.kind == Location::reg) {
    as_.lea(rcx, x86::ptr(rax, gp(length), klass->element_shift, Object::elements_offset + object_alignment - 1));
    as_.and_(rcx, -int32_t{object_alignment});
  } else {
    const size_t size =
        length.kind == Location::constant ? klass->array_size(constant_at(length).low) : klass->instance_size;
    as_.lea(rcx, x86::ptr(rax, static_cast<int32_t>(size)));
  }
  as_.cmp(rcx, buffer_end);
  as_.ja(out_of_line([=, this, &instruction] {
    as_.mov(java_slot(0, 4), static_cast<int32_t>(address));
    if (length.kind != Location::none) move({Location::frame_slot, 1}, length, BasicType::int_);
    call_runtime(length.kind != Location::none ? runtime::new_array : runtime::new_instance);
    note_site(instruction);
    as_.jmp(done);
  }));
  as_.mov(buffer_top, rcx);
  as_.mov(x86::dword_ptr(r12, rax, 0, Object::klass_offset), static_cast<int32_t>(address));
  if (length.kind != Location::none)
    as_.emit(x86::Inst::kIdMov, x86::dword_ptr(r12, rax, 0, Object::length_offset), source(length, BasicType::int_));
  as_.shr(rax, ref_shift);
  as_.bind(done);
  move(instruction.result, {Location::scratch}, BasicType::reference);
}

// As in the interpreter, this takes a free lock, and the one that the thread took last.
void Emitter::emit_lock(const MachineInstruction& instruction) {
  const x86::Gp object = gp(instruction.operands[0], BasicType::reference);
  const asmjit::Label push = as_.newLabel();
  const asmjit::Label done = as_.newLabel();
  const asmjit::Label slow = out_of_line([=, this, &instruction] {
    as_.mov(java_slot(0), object.r64());
    as_.mov(java_slot(1), rax);
    call_runtime(runtime::lock);
    note_site(instruction);
    as_.jmp(done);
  });
  as_.lea(eax, own_flags(instruction.node->detail));
  as_.mov(rcx, top_of_locks);
  as_.cmp(rcx, thread_word(offsetof(ThreadContext, locks_end)));
  as_.je(slow);
  as_.cmp(object, locked_object(1));
  as_.je(out_of_line([=, this] {
    as_.or_(eax, LockEntry::recursive);
    as_.jmp(push);
  }));
  as_.lock().bts(object_word(object, Object::mark_offset), std::countr_zero(Mark::locked));
  as_.jc(slow);
  as_.bind(push);
  as_.mov(locked_object(0), object);
  as_.mov(lock_flags(0), eax);
  as_.add(rcx, lock_entry_size);
  as_.mov(top_of_locks, rcx);
  as_.bind(done);
}

void Emitter::emit_lock_mismatch(const MachineInstruction& instruction) {
  const bool is_of_method = instruction.node->operand_count() == 0;
  as_.mov(rcx, top_of_locks);
  as_.lea(eax, own_flags(is_of_method ? LockEntry::for_method : 0));
  as_.xor_(eax, lock_flags(1));
  as_.and_(eax, ~int32_t{LockEntry::recursive});
  if (!is_of_method) {
    as_.mov(ecx, locked_object(1));
    as_.xor_(ecx, gp(instruction.operands[0], BasicType::reference));
    as_.or_(eax, ecx);
  }
  move(instruction.result, {Location::scratch}, BasicType::int_);
}

// A thread that began to wait before the bit was cleared has set the monitor's bit before that.
void Emitter::emit_unlock() {
  const asmjit::Label done = as_.newLabel();
  as_.mov(rcx, top_of_locks);
  as_.sub(rcx, lock_entry_size);
  as_.mov(top_of_locks, rcx);
  as_.test(lock_flags(0), LockEntry::recursive);
  as_.short_().jnz(done);
  as_.mov(eax, locked_object(0));
  as_.lock().and_(object_word(rax, Object::mark_offset), ~int32_t{Mark::locked});
  as_.test(object_word(rax, Object::mark_offset), Mark::has_monitor);
  as_.jnz(out_of_line([=, this] {
    as_.mov(java_slot(0), rax);
    call_runtime(runtime::wake_successor);
    as_.jmp(done);
  }));
  as_.bind(done);
}

}  // namespace vm::opto
