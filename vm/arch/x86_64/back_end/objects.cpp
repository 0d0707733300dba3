// Loads, stores, allocation and locks.
#include "arch/x86_64/back_end/emitter.hpp"
#include "interp/addresses.hpp"
#include "interp/protocol/allocation.hpp"
#include "interp/protocol/card_marks.hpp"
#include "interp/protocol/locks.hpp"
#include "object/klass.hpp"

namespace vm::opto {

using namespace asmjit::x86::regs;  // NOLINT(google-build-using-namespace)

namespace {

// The flags of the entries that this run of frames pushes, as a distance from its Java frame.
int32_t own_lock_flags(uint32_t kind) {
  return static_cast<int32_t>(kind) - Frame::lock_holder_distance * int32_t{sizeof(Slot)};
}

// Whether no safepoint lies between the object's allocation and this store to it, which then needs no card mark.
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
Address Emitter::address_of_access(const MachineInstruction& instruction) {
  const auto& access = instruction.node->as<AccessNode>();
  const Reg base = reg(instruction.operands[AccessNode::base_operand]);
  const Location index = instruction.operands[AccessNode::index_operand];
  if (!access.base()->type.is_reference()) return at(base, access.offset);
  if (index.kind == Location::none) return in_object(base, access.offset);
  if (index.kind == Location::constant)
    return in_object(base, access.offset + (constant_at(index).low << access.shift));
  masm_.load_address(rcx_reg, in_object(base, 0));
  return {rcx_reg, static_cast<int32_t>(access.offset), reg(index), access.shift};
}

void Emitter::emit_load(const MachineInstruction& instruction) {
  masm_.load(instruction.node->as<AccessNode>().stored_type, reg(instruction.result), address_of_access(instruction));
}

void Emitter::emit_store(const MachineInstruction& instruction) {
  const auto& store = instruction.node->as<AccessNode>();
  const BasicType type = store.stored_type;
  const Location value = instruction.operands[AccessNode::stored_operand];
  const Address place = address_of_access(instruction);
  if (value.kind == Location::constant) {
    const auto bits = static_cast<int32_t>(constant_at(value).low);
    masm_.store(type, place,
                size_of(type) == 1   ? static_cast<int8_t>(bits)
                : size_of(type) == 2 ? static_cast<int16_t>(bits)
                                     : bits);
  } else if (type == BasicType::reference && !is_to_new_object(store)) {
    protocol::store_reference(masm_, place, reg(value), rcx_reg);
  } else {
    masm_.store(type, place, reg(value));
  }
}

void Emitter::emit_raw_access(const MachineInstruction& instruction) {
  const BasicType type = instruction.node->as<RawAccessNode>().raw_type;
  const Address place{reg(instruction.operands[0])};
  out_of_line([this, &instruction, faulting = static_cast<uint32_t>(as_.offset())] {
    addresses_.faults.push_back({faulting, static_cast<uint32_t>(as_.offset())});
    as_.call(trampoline_to(Helper::take_trap));
    note_site(instruction);
  });
  if (instruction.result.kind != Location::none) {
    masm_.load(type, reg(instruction.result), place);
  } else {
    masm_.store(type, place, reg(instruction.operands[1]));
  }
}

void Emitter::emit_compare_and_swap(const MachineInstruction& instruction) {
  const BasicType type = instruction.node->as<AccessNode>().stored_type;
  const Address place = address_of_access(instruction);
  const Location expected = instruction.operands[2];
  const Location wanted = instruction.operands[3];
  as_.mov(rax, gp(expected));
  as_.lock().cmpxchg(vm::memory(place, size_of(type)), gp(wanted, type), gp({Location::scratch}, type));
  as_.sete(al);
  if (type == BasicType::reference) protocol::mark_card(masm_, place, rcx_reg);
  as_.movzx(gp(instruction.result, BasicType::int_), al);
}

void Emitter::emit_allocation(const MachineInstruction& instruction) {
  const auto address = static_cast<int32_t>(instruction.node->as<AllocationNode>().klass);
  const Klass* klass = from_low<Klass>(address);
  const Location length = instruction.operands[0];
  const Label done = masm_.new_label();
  const Label no_room = masm_.out_of_line([=, this, &instruction] {
    as_.mov(java_slot(0, 4), address);
    if (length.kind != Location::none) move({Location::frame_slot, 1}, length, BasicType::int_);
    call_runtime(length.kind != Location::none ? runtime::new_array : runtime::new_instance);
    note_site(instruction);
    masm_.jump(done);
  });
  const protocol::Allocation allocation{address, rax_reg, rcx_reg, no_room};
  if (length.kind == Location::none) {
    protocol::allocate_instance(masm_, allocation, static_cast<int32_t>(klass->instance_size));
  } else if (length.kind == Location::constant) {
    const auto count = static_cast<int32_t>(constant_at(length).low);
    protocol::allocate_array_of_known_size(masm_, allocation, count, static_cast<int32_t>(klass->array_size(count)));
  } else {
    protocol::allocate_array(masm_, allocation, reg(length), int32_t{klass->element_shift});
  }
  if (instruction.node->as<AllocationNode>().is_counted) count_allocation(*klass, length);
  masm_.bind(done);
  move(instruction.result, {Location::scratch}, BasicType::reference);
}

// Leaves rax alone. The slow path counts in the runtime, since the frame may be deoptimised there.
void Emitter::count_allocation(const Klass& klass, Location length) {
  constexpr size_t counts = offsetof(ThreadContext, counted_allocations);
  const asmjit::x86::Mem bytes = thread_word(counts + offsetof(AllocationCounts, bytes));
  as_.inc(thread_word(counts + offsetof(AllocationCounts, objects)));
  if (length.kind == Location::none) {
    as_.add(bytes, klass.instance_size);
  } else if (length.kind == Location::constant) {
    as_.add(bytes, klass.array_size(constant_at(length).low));
  } else {
    protocol::compute_array_size(masm_, rcx_reg, reg(length), int32_t{klass.element_shift});
    as_.add(bytes, rcx);
  }
}

void Emitter::emit_lock(const MachineInstruction& instruction) {
  const Location object = instruction.operands[0];
  const Label done = masm_.new_label();
  const Label slow = masm_.out_of_line([=, this, &instruction] {
    as_.mov(java_slot(0), gp(object));
    as_.mov(java_slot(1), rax);
    call_runtime(runtime::lock);
    note_site(instruction);
    masm_.jump(done);
  });
  const int32_t flags = own_lock_flags(instruction.node->as<LockNode>().entry_flags);
  protocol::lock(masm_, reg(object), flags, rax_reg, rcx_reg, slow);
  masm_.bind(done);
}

// The result is zero if the latest lock is the method's own, or else that of the operand.
void Emitter::emit_lock_mismatch(const MachineInstruction& instruction) {
  const bool is_of_method = instruction.node->operand_count() == 0;
  protocol::load_lock_top(masm_, rcx_reg);
  protocol::compare_latest_lock(masm_, rcx_reg, own_lock_flags(is_of_method ? LockEntry::for_method : 0), rax_reg);
  if (!is_of_method) {
    masm_.load(BasicType::reference, rcx_reg, protocol::latest_locked_object(rcx_reg));
    as_.xor_(ecx, gp(instruction.operands[0], BasicType::reference));
    as_.or_(eax, ecx);
  }
  move(instruction.result, {Location::scratch}, BasicType::int_);
}

void Emitter::emit_unlock() {
  const Label done = masm_.new_label();
  const Label contended = masm_.out_of_line([=, this] {
    as_.mov(java_slot(0), rax);
    call_runtime(runtime::wake_successor);
    masm_.jump(done);
  });
  protocol::load_lock_top(masm_, rcx_reg);
  protocol::unlock(masm_, rcx_reg, rax_reg, contended);
  masm_.bind(done);
}

}  // namespace vm::opto
