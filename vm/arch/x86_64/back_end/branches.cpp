#include "arch/x86_64/back_end/emitter.hpp"
#include "arch/x86_64/java_arithmetic.hpp"
#include "interp/addresses.hpp"
#include "interp/protocol/subtype_tests.hpp"
#include "object/klass.hpp"

namespace vm::opto {

using namespace asmjit::x86::regs;  // NOLINT(google-build-using-namespace)

void Emitter::jump_to_successor(size_t index) {
  if (block_->successors[index] != next_block_) as_.jmp(successor(index));
}

void Emitter::emit_if(const MachineInstruction& instruction) {
  const Test test = instruction.node->as<TestNode>().test;
  const bool falls_if_true = block_->successors[0] == next_block_;
  branch(instruction, falls_if_true ? test.negated() : test, successor(falls_if_true ? 1 : 0));
  jump_to_successor(falls_if_true ? 0 : 1);
}

// Goes to the target if the test holds.
void Emitter::branch(const MachineInstruction& instruction, Test test, const asmjit::Label& target) {
  const BasicType kind = instruction.node->operand(0)->kind();
  Location left = instruction.operands[0];
  Location right = instruction.operands[1];
  if (test.is_type_test) return branch_on_type(instruction, test.condition == Condition::equal, target);
  if (is_floating(kind))
    return branch_on_floating(as_, test.condition, test.if_unordered, kind, xmm(left), xmm(right), target);
  x86::CondCode code = code_of(test.condition);
  if (left.kind == Location::constant) {
    std::swap(left, right);
    code = x86::reverseCond(code);
  }
  if (left.kind == Location::reg && right.kind == Location::constant && constant_at(right).low == 0) {
    as_.test(gp(left, kind), gp(left, kind));
  } else {
    as_.emit(x86::Inst::kIdCmp, source(left, kind), source(right, kind));
  }
  as_.j(code, target);
}

// Null fits every class.
void Emitter::branch_on_type(const MachineInstruction& instruction, bool if_fits, const asmjit::Label& target) {
  const Label onward = masm_.new_label();
  const Reg object = reg(instruction.operands[0]);
  const Address class_word = in_object(object, Object::klass_offset);
  const Location wanted = instruction.operands[1];
  Klass* known =
      wanted.kind == Location::constant ? from_low<Klass>(static_cast<LowAddress>(constant_at(wanted).low)) : nullptr;
  if (instruction.node->operand(0)->type.may_be_null)
    masm_.branch(Condition::equal, BasicType::reference, object, 0, if_fits ? label_of(target) : onward);
  if (known != nullptr && Type::instance_of(known).is_exact) {
    masm_.branch(if_fits ? Condition::equal : Condition::not_equal, BasicType::int_, class_word,
                 static_cast<int32_t>(low_address(known)), label_of(target));
    return masm_.bind(onward);
  }

  protocol::SubtypeTest test{rax_reg, Reg::none, rcx_reg, [this, wanted](Label fits, Label misfits) {
                               move_to_integer(ecx, wanted, BasicType::int_);
                               as_.call(trampoline_to(Helper::search_supertypes));
                               as_.je(native(fits));
                               masm_.jump(misfits);
                             }};
  masm_.load(BasicType::int_, rax_reg, class_word);
  if (known != nullptr) {
    test.wanted = static_cast<int32_t>(low_address(known));
    test.supertype_offset = static_cast<int32_t>(known->supertype_offset);
  } else {
    test.wanted = reg(wanted);
    masm_.load(BasicType::int_, rcx_reg, at(reg(wanted), offsetof(KlassHeader, supertype_offset)));
  }
  if (instruction.node->op == Op::check && !if_fits) {
    protocol::check_subtype(masm_, test, label_of(target));
  } else {
    protocol::branch_on_subtype(masm_, test, if_fits, label_of(target));
  }
  masm_.bind(onward);
}

void Emitter::emit_select(const MachineInstruction& instruction) {
  const BasicType compared = instruction.node->operand(0)->kind();
  const BasicType kind = instruction.node->kind();
  const Location if_true = instruction.operands[SelectNode::if_true_operand];
  const Location if_false = instruction.operands[SelectNode::if_false_operand];
  const bool holds_if_true = instruction.result == if_true;
  const x86::CondCode code = code_of(instruction.node->as<SelectNode>().condition);
  as_.emit(x86::Inst::kIdCmp, gp(instruction.operands[SelectNode::left_operand], compared),
           source(instruction.operands[SelectNode::right_operand], compared));
  if (!holds_if_true) move(instruction.result, if_false, kind);
  as_.cmov(holds_if_true ? x86::negateCond(code) : code, gp(instruction.result, kind),
           gp(holds_if_true ? if_false : if_true, kind));
}

void Emitter::emit_switch(const MachineInstruction& instruction) {
  emit_search(gp(instruction.operands[0], BasicType::int_), instruction.node->as<SwitchNode>().ranges);
}

// Halves the ranges until they are dense enough for a table. The first and the last are open.
void Emitter::emit_search(const x86::Gp& key, std::span<const SwitchNode::Range> ranges) {
  constexpr size_t fewest_for_table = 6;
  if (ranges.size() == 1) {
    as_.jmp(successor(ranges[0].projection));
    return;
  }
  if (ranges.size() >= fewest_for_table &&
      int64_t{ranges.back().low} - ranges[1].low <= static_cast<int64_t>(64 + 8 * ranges.size())) {
    return emit_table(key, ranges);
  }
  const size_t half = ranges.size() / 2;
  const asmjit::Label lower = half == 1 ? successor(ranges[0].projection) : as_.newLabel();
  as_.cmp(key, ranges[half].low);
  as_.jl(lower);
  emit_search(key, ranges.subspan(half));
  if (half == 1) return;
  as_.bind(lower);
  emit_search(key, ranges.first(half));
}

void Emitter::emit_table(const x86::Gp& key, std::span<const SwitchNode::Range> ranges) {
  auto& [table, targets] = jump_tables_.emplace_back(as_.newLabel(), std::vector<asmjit::Label>());
  for (size_t i = 1; i + 1 < ranges.size(); i++)
    targets.insert(targets.end(), ranges[i + 1].low - ranges[i].low, successor(ranges[i].projection));
  const asmjit::Label below = successor(ranges.front().projection);
  const asmjit::Label above = successor(ranges.back().projection);
  as_.mov(eax, key);
  as_.sub(eax, ranges[1].low);
  if (below != above) as_.jl(below);
  as_.cmp(eax, targets.size());
  as_.jae(above);
  as_.lea(rcx, x86::ptr(table));
  as_.jmp(x86::qword_ptr(rcx, rax, 3));
}

}  // namespace vm::opto
