// Which operands x86's instructions take without a register.
#include "arch/x86_64/back_end/vector_loops.hpp"
#include "arch/x86_64/back_end/x86_back_end.hpp"
#include "base/os/processor.hpp"

namespace vm::opto {
namespace {

bool fits_immediate(const Type& constant) {
  return constant.is_reference() ? constant.is_null() : constant.low == static_cast<int32_t>(constant.low);
}

bool is_two_address(Op op) { return (op >= Op::add && op <= Op::mul) || (op >= Op::and_ && op <= Op::xor_); }

bool is_comparison(const Node& node) {
  return (node.op == Op::if_ || node.op == Op::check) && !node.as<TestNode>().test.is_type_test;
}

}  // namespace

bool X86BackEnd::has_instruction_for(Op op) const {
  if (op == Op::bit_count) return has_cpu_feature(CpuFeature::popcnt);
  if (op == Op::leading_zeros) return has_cpu_feature(CpuFeature::lzcnt);
  if (op == Op::round) return has_cpu_feature(CpuFeature::sse4_1);
  if (op == Op::fused_multiply_add) return has_cpu_feature(CpuFeature::fma);
  return op != Op::trailing_zeros || has_cpu_feature(CpuFeature::bmi1);
}

VectorUnit X86BackEnd::vector_unit() const { return has_cpu_feature(CpuFeature::avx2) ? avx2_unit : VectorUnit(); }

bool X86BackEnd::takes_constant(const Node& node, size_t operand) const {
  if (node.op == Op::call || node.op == Op::vector_loop || node.op == Op::charge || node.is_exit()) return true;
  const Type& constant = node.operand(operand)->uncast()->type;
  if (!fits_immediate(constant)) return false;
  if (node.op == Op::store && operand == AccessNode::stored_operand) return true;
  if (is_floating(constant.kind)) return false;
  constexpr int64_t largest_index = 1 << 24;
  switch (node.op) {
    case Op::if_:
    case Op::check: return operand == 1 || (is_comparison(node) && node.operand(1)->uncast()->op != Op::constant);
    case Op::load:
    case Op::ordered_load:
    case Op::store:
    case Op::compare_and_swap: return operand == AccessNode::index_operand && constant.lies_in(0, largest_index);
    case Op::select: return operand == SelectNode::right_operand;
    case Op::probe: return operand == ProbeNode::position_operand;
    case Op::copy_elements: return !constant.is_reference() && constant.lies_in(0, largest_index);
    case Op::new_array: return constant.lies_in(0, largest_index);
    default:
      return operand == 1 &&
             (is_two_address(node.op) || (node.op >= Op::shl && node.op <= Op::ushr) || node.op == Op::rotate_left);
  }
}

bool X86BackEnd::takes_slot(const Node& node, size_t operand) const {
  if (node.is_exit()) return true;
  if (is_comparison(node)) return operand == 1 && !is_floating(node.operand(0)->kind());
  return operand == 1 && is_two_address(node.op);
}

}  // namespace vm::opto
