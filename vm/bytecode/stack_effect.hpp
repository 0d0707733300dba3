#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>

#include "bytecode/basic_type.hpp"
#include "bytecode/instruction.hpp"

namespace vm {

// All that this layer needs of a constant pool: the descriptor of a member, a call site or a constant's value.
template <typename Pool>
concept DescriptorSource = requires(const Pool& pool, uint16_t index) {
  { pool.descriptor(index) } -> std::convertible_to<std::string_view>;
};

// What one instruction takes from the operand stack and leaves on it: the table's effect, with "*" worked out.
class StackEffect {
 public:
  template <DescriptorSource Pool>
  StackEffect(Instruction instruction, const Pool& pool) {
    const BytecodeInfo& row = instruction.info();
    if (row.has_fixed_effect()) {
      read_table(row);
    } else if (row.kind == BytecodeKind::new_array) {
      popped_slots_ = instruction.dimensions();
      push(BasicType::reference);
    } else {
      read_descriptor(row, pool.descriptor(instruction.pool_index()));
    }
  }

  uint32_t popped_slots() const { return popped_slots_; }
  uint32_t pushed_slots() const { return pushed_slots_; }
  // What is popped, the top last. A field's value has its declared type, which may be narrower than int.
  // Empty for a shuffle, an invoke and multianewarray, whose operands are just so many slots.
  std::span<const BasicType> operands() const { return std::span(operands_).first(operand_count_); }
  // What is pushed, or void. A field's value and a method's result have their declared types.
  // Void too for a shuffle and for jsr, whose slots have no type of their own.
  BasicType result() const { return result_; }

 private:
  void read_table(const BytecodeInfo& row);
  void read_descriptor(const BytecodeInfo& row, std::string_view descriptor);

  void pop(BasicType type) {
    operands_[operand_count_++] = type;
    popped_slots_ += slots_of(type);
  }
  void push(BasicType type) {
    result_ = type;
    pushed_slots_ = slots_of(type);
  }

  uint32_t popped_slots_ = 0;
  uint32_t pushed_slots_ = 0;
  std::array<BasicType, 3> operands_{};
  uint8_t operand_count_ = 0;
  BasicType result_ = BasicType::void_;
};

}  // namespace vm
