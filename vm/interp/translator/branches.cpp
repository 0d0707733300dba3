// Translates the bytecodes that end a block. Whatever stays on the stack is put in its home first.
#include <algorithm>

#include "interp/translator/block_translator.hpp"

namespace vm {
namespace {

using enum Bytecode;

// The family of Templates that does `test`, and then branches if its result compares so with zero.
std::optional<Fused> fusion_of(TemplateId test, Condition condition) {
  if (test.is_bytecode() && info(test.bytecode()).kind == BytecodeKind::comparison) {
    const BytecodeInfo& comparison = info(test.bytecode());
    if (comparison.type == BasicType::long_) return Fused::compare_long;
    const Fused family = comparison.type == BasicType::float_ ? Fused::compare_float : Fused::compare_double;
    return holds(condition, comparison.implied.if_nan) ? with_nan_reversed(family) : family;
  }
  if (condition != Condition::equal && condition != Condition::not_equal) return {};
  if (test == iand) return Fused::test_bits;
  if (test == Quick::get_low_bit) return Fused::test_low_bit;
  if (test == Quick::instance_of) return Fused::test_instance;
  if (test == TemplateId(Typed::get_field, BasicType::boolean) ||
      test == TemplateId(Typed::get_field, BasicType::byte)) {
    return Fused::test_byte_field;
  }
  return {};
}

// A reference is 32 bits, so folded code tests one as it tests an int.
Bytecode as_int_branch(const BytecodeInfo& branch) {
  return branch_bytecode(BasicType::int_, branch.popped_slots, branch.implied.condition);
}

}  // namespace

void BlockTranslator::translate_branch(Instruction instruction) {
  const Bytecode code = folds_ ? as_int_branch(instruction.info()) : instruction.code();
  const BytecodeInfo& row = info(code);
  stack_.settle_all_but(row.popped_slots);
  const bool tests_one_int = folds_ && row.popped_slots == 1;
  const Condition condition = row.implied.condition;
  if (tests_one_int && stack_.peek(1).form == Form::immediate) {
    const bool is_taken = holds(condition, static_cast<int32_t>(stack_.peek(1).value));
    stack_.drop(1);
    block_->next = reach(is_taken ? instruction.branch_target() : instruction.next_bci());
    return;
  }
  if (!tests_one_int || !fuse_test(condition)) {
    const std::array types = {row.type, row.type};
    stack_.apply(code, std::span(types).first(row.popped_slots), BasicType::void_, row.is_commutative());
  }
  operations_.back().target = reach(instruction.branch_target());
  block_->next = reach(instruction.next_bci());
}

bool BlockTranslator::fuse_test(Condition condition) {
  Operation* test = stack_.producer_of_top(1);
  if (test == nullptr || test->resolver || !uses(Technique::branch_fusion)) return false;
  const std::optional<Fused> family = fusion_of(test->id, condition);
  if (!family) return false;
  const TemplateId fused(*family, condition);
  if (!has_variant_for(fused, *test)) return false;
  test->id = fused;
  test->result = {};
  stack_.drop(1);
  return true;
}

void BlockTranslator::translate_jump(Instruction instruction) {
  stack_.settle_all_but(0);
  if (instruction.kind() == BytecodeKind::subroutine_call) {
    Operation& call = stack_.apply(instruction.code(), {}, BasicType::void_);
    call.words = layout::SubroutineCall{frame_offset(stack_.home(stack_.depth()))};
    call.target = reach(subroutine_flow_->subroutines().entered_by(place_), stack_.depth() + 1);
    return;
  }
  const Place target = instruction.kind() == BytecodeKind::jump
                           ? reach(instruction.branch_target())
                           : reach(subroutine_flow_->target_of_ret(place_), stack_.depth());
  if (folds_) {
    block_->next = target;
  } else {
    stack_.apply(own_template(instruction), {}, BasicType::void_).target = target;
  }
}

void BlockTranslator::translate_switch(Instruction instruction) {
  const uint32_t count = instruction.case_count();
  const int64_t lowest = count == 0 ? 0 : instruction.switch_case(0).key;
  const int64_t range = count == 0 ? 0 : instruction.switch_case(count - 1).key - lowest + 1;
  // A search costs mispredicted branches, so a table is worth some gaps.
  const bool is_table = instruction.code() == tableswitch ||
                        (folds_ && uses(Technique::switch_tables) && range <= 128 + int64_t{8} * count);

  stack_.settle_all_but(1);
  Operation& operation = stack_.apply(is_table ? tableswitch : lookupswitch, {BasicType::int_}, BasicType::void_);
  const Place otherwise = reach(instruction.default_target());
  SwitchTable table{std::vector<BlockId>(is_table ? range : count, otherwise), {}};
  for (uint32_t i = 0; i < count; i++) {
    const auto [key, target] = instruction.switch_case(i);
    table.targets[is_table ? key - lowest : i] = reach(target);
    if (!is_table) table.keys.push_back(key);
  }
  if (is_table) {
    operation.words = layout::TableSwitch{static_cast<int32_t>(lowest), static_cast<uint32_t>(range)};
  } else {
    operation.words = layout::LookupSwitch{count};
  }
  operation.target = otherwise;
  operation.switch_table = static_cast<uint32_t>(program_.switch_tables.size());
  program_.switch_tables.push_back(std::move(table));
}

}  // namespace vm
