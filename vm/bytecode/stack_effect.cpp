#include "bytecode/stack_effect.hpp"

#include "bytecode/method_descriptor.hpp"

namespace vm {

void StackEffect::read_table(const BytecodeInfo& row) {
  popped_slots_ = row.popped_slots;
  pushed_slots_ = row.pushed_slots;
  if (row.is_shuffle() || row.kind == BytecodeKind::subroutine_call) return;
  for (const char letter : row.pops()) operands_[operand_count_++] = basic_type_of(letter);
  if (pushed_slots_ != 0) result_ = basic_type_of(row.pushes()[0]);
}

void StackEffect::read_descriptor(const BytecodeInfo& row, std::string_view descriptor) {
  if (row.is_invoke()) {
    popped_slots_ = row.has_receiver() ? 1 : 0;
    const auto count = [&](std::string_view parameter) { popped_slots_ += slots_of(basic_type_of(parameter[0])); };
    return push(basic_type_of(MethodDescriptor(descriptor).for_each_parameter(count)[0]));
  }
  const BasicType type = basic_type_of(descriptor[0]);
  if (row.is_pool_constant()) return push(stack_type_of(type));
  if (row.has_receiver()) pop(BasicType::reference);
  if (row.kind == BytecodeKind::field_store) return pop(type);
  push(type);
}

}  // namespace vm
