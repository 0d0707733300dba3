#include "arch/x86_64/back_end/emitter.hpp"
#include "arch/x86_64/java_arithmetic.hpp"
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

// KlassHeader explains the words that this reads.
void Emitter::branch_on_type(const MachineInstruction& instruction, bool if_fits, const asmjit::Label& target) {
  const asmjit::Label onward = as_.newLabel();
  const asmjit::Label fits = if_fits ? target : onward;
  const asmjit::Label misfits = if_fits ? onward : target;
  const x86::Gp object = gp(instruction.operands[0], BasicType::reference);
  const Location wanted = instruction.operands[1];
  const Klass* known =
      wanted.kind == Location::constant ? from_low<Klass>(static_cast<LowAddress>(constant_at(wanted).low)) : nullptr;
  if (instruction.node->operand(0)->type.may_be_null) {
    as_.test(object, object);
    as_.jz(fits);
  }
  const bool is_leaf = known != nullptr && Type::instance_of(const_cast<Klass*>(known)).is_exact;
  x86::Mem word = object_word(object, Object::klass_offset);
  if (!is_leaf) {
    as_.mov(eax, word);
    if (known == nullptr) as_.mov(ecx, x86::dword_ptr(gp(wanted), offsetof(KlassHeader, supertype_offset)));
    word = known != nullptr ? x86::dword_ptr(rax, static_cast<int32_t>(known->supertype_offset))
                            : x86::dword_ptr(rax, rcx);
  }
  const asmjit::Operand klass = source(wanted, BasicType::int_);
  as_.emit(x86::Inst::kIdCmp, word, klass);
  constexpr size_t first_shared_word =
      offsetof(KlassHeader, supertypes) + KlassHeader::primary_words * sizeof(LowAddress);
  if (is_leaf || (known != nullptr && known->supertype_offset < first_shared_word)) {
    as_.j(if_fits ? x86::CondCode::kE : x86::CondCode::kNE, target);
  } else {
    as_.je(fits);
    as_.cmp(word, KlassHeader::ask_runtime);
    as_.je(out_of_line([=, this] {
      as_.emit(x86::Inst::kIdMov, ecx, klass);
      as_.call(label_of(Helper::search_supertypes));
      as_.je(fits);
      as_.jmp(misfits);
    }));
    if (!if_fits) as_.jmp(target);
  }
  as_.bind(onward);
}

void Emitter::emit_select(const MachineInstruction& instruction) {
  const BasicType compared = instruction.node->operand(0)->kind();
  const BasicType kind = instruction.node->kind();
  const bool has_first = instruction.result == instruction.operands[2];
  const x86::CondCode code = code_of(static_cast<Condition>(instruction.node->detail));
  as_.emit(x86::Inst::kIdCmp, gp(instruction.operands[0], compared), source(instruction.operands[1], compared));
  if (!has_first) move(instruction.result, instruction.operands[3], kind);
  as_.cmov(has_first ? x86::negateCond(code) : code, gp(instruction.result, kind),
           gp(instruction.operands[has_first ? 3 : 2], kind));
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
