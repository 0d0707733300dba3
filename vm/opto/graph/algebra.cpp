// Algebraic simplification and strength reduction: the rewrites that value numbering tries on each pure node.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "opto/graph/value_numbering.hpp"

namespace vm::opto {
namespace {

using enum BasicType;
__extension__ using UnsignedWide = unsigned __int128;

bool is_power_of_two(int64_t number) { return number > 0 && std::has_single_bit(static_cast<uint64_t>(number)); }
int log2_of(int64_t power) { return std::countr_zero(static_cast<uint64_t>(power)); }
int64_t width_of(const Node* node) { return int64_t{size_of(node->kind())} * 8; }
bool has_constant_right(const Node* node, Op op) { return node->op == op && node->right()->op == Op::constant; }

}  // namespace

std::optional<Op> extreme_chosen_by(Condition condition, const Node* left, const Node* right, const Node* if_true,
                                    const Node* if_false) {
  const bool is_order = condition >= Condition::less && condition <= Condition::less_equal;
  if (!is_order || std::minmax(left, right) != std::minmax(if_true, if_false)) return {};
  const bool is_left_lower = condition == Condition::less || condition == Condition::less_equal;
  return is_left_lower == (if_true == left) ? Op::min : Op::max;
}

Node* ValueNumbering::rewrite(Node* node) {
  Node* left = node->left();
  if (node->op == Op::cast) return left->type.implies(node->type) ? left : nullptr;
  // The length of a new array is its allocation's operand, which is not negative once the allocation has succeeded.
  if (Node* made = left->uncast(); node->op == Op::length_of)
    return made->op == Op::new_array ? cast(made, made->as<AllocationNode>().length(), node->type) : nullptr;
  if (node->op == Op::convert || node->op == Op::reinterpret) return rewrite_conversion(node);
  if (node->op == Op::select) {
    const auto& choice = node->as<SelectNode>();
    const std::optional<bool> outcome = decide({choice.condition}, left->type, node->right()->type);
    if (outcome) return *outcome ? choice.if_true() : choice.if_false();
    const std::optional<Op> extreme =
        extreme_chosen_by(choice.condition, left, node->right(), choice.if_true(), choice.if_false());
    return extreme ? binary(*extreme, left, node->right()) : nullptr;
  }
  if (node->operand_count() != 2 || is_floating(left->kind())) return nullptr;

  // Canonical form: a constant is the right operand.
  if (node->has(OpInfo::commutes) && left->op == Op::constant) {
    node->set_operand(0, node->right());
    node->set_operand(1, left);
    left = node->left();
  }
  Node* right = node->right();
  if (right->op == Op::constant) return rewrite_with_constant(node, left, right->type.low);
  // x - x = x ^ x = 0, and x & x = x | x = x
  if (left == right && (node->op == Op::sub || node->op == Op::xor_)) return constant(node->kind(), 0);
  if (left == right && (node->op == Op::and_ || node->op == Op::or_)) return left;
  return node->op == Op::or_ ? rewrite_rotation(node) : nullptr;
}

Node* ValueNumbering::rewrite_with_constant(Node* node, Node* left, int64_t right) {
  const auto number = [&](uint64_t bits) { return constant(node->kind(), static_cast<int64_t>(bits)); };
  const auto bits = static_cast<uint64_t>(right);
  switch (node->op) {
    case Op::sub: return binary(Op::add, left, number(-bits));  // x - c = x + -c
    case Op::add:                                               // (x + b) + c = x + (b + c)
      if (has_constant_right(left, Op::add))
        return binary(Op::add, left->left(), number(left->right()->type.low + bits));
      [[fallthrough]];
    case Op::or_:
    case Op::xor_: return right == 0 ? left : nullptr;
    case Op::and_:  // x & mask = x, if the mask has every bit that x may have
      return right == -1 || ((bits & (bits + 1)) == 0 && left->type.lies_in(0, right)) ? left : nullptr;
    case Op::mul:
      if (right == 0) return number(0);
      return is_power_of_two(right) ? binary(Op::shl, left, integer(log2_of(right))) : nullptr;
    case Op::shl:
    case Op::shr:
    case Op::ushr: return (right & (width_of(node) - 1)) == 0 ? left : nullptr;
    case Op::div:
    case Op::rem: {
      if (right == 0 || right == Type::any(node->kind()).low) return nullptr;
      if (node->op == Op::rem && is_power_of_two(right) && left->type.low >= 0)
        return binary(Op::and_, left, number(bits - 1));
      Node* quotient = divide(left, std::abs(right));
      if (node->op == Op::div) return right > 0 ? quotient : value(Op::negate, node->kind(), {quotient});
      // x % c = x - x / c * c, which has the remainder's range.
      Node* remainder = binary(Op::sub, left, binary(Op::mul, quotient, number(std::abs(right))));
      remainder->type = join(remainder->type, node->type);
      return remainder;
    }
    default: return nullptr;
  }
}

// Division by a constant, as a multiplication by its reciprocal.
// With 2^(l-1) < d <= 2^l and m = 2^(n-1+l) / d + 1, an n-bit x / d = (x * m >> (n-1+l)) + (x < 0).
Node* ValueNumbering::divide(Node* dividend, int64_t divisor) {
  const bool may_be_negative = dividend->type.low < 0;
  if (divisor == 1 || (is_power_of_two(divisor) && !may_be_negative))
    return binary(Op::shr, dividend, integer(log2_of(divisor)));
  const auto log = static_cast<int>(std::bit_width(static_cast<uint64_t>(divisor - 1)));
  const int64_t shift = width_of(dividend) - 1 + log;
  Node* factor = constant(long_, static_cast<int64_t>((UnsignedWide{1} << shift) / divisor + 1));
  // For a long, m overflows to m - 2^64, so x is added to the high half of the product.
  Node* floor =
      dividend->kind() == int_
          ? convert(int_, binary(Op::shr, binary(Op::mul, convert(long_, dividend), factor), integer(shift)))
          : binary(Op::shr, binary(Op::add, binary(Op::multiply_high, dividend, factor), dividend), integer(log - 1));
  return may_be_negative ? binary(Op::sub, floor, binary(Op::shr, dividend, integer(width_of(dividend) - 1))) : floor;
}

// x << c | x >>> (n - c) = rotate_left(x, c)
Node* ValueNumbering::rewrite_rotation(const Node* node) {
  const bool is_left_first = node->left()->op == Op::shl;
  const Node* up = node->operand(is_left_first ? 0 : 1);
  const Node* down = node->operand(is_left_first ? 1 : 0);
  if (!has_constant_right(up, Op::shl) || !has_constant_right(down, Op::ushr) || up->left() != down->left() ||
      (up->right()->type.low + down->right()->type.low) % width_of(node) != 0) {
    return nullptr;
  }
  return binary(Op::rotate_left, up->left(), up->right());
}

// Removes a narrowing that cannot change the value, and a lossless round trip such as (int) (long) x.
Node* ValueNumbering::rewrite_conversion(const Node* node) {
  Node* from = node->left();
  const bool goes_back = from->op == node->op && from->left()->kind() == node->kind();
  if (node->op == Op::reinterpret) return goes_back ? from->left() : nullptr;
  const BasicType to = node->as<ConvertNode>().to;
  if (goes_back && to == int_ && from->kind() == long_) return from->left();
  return from->kind() == int_ && node->kind() == int_ && from->type.implies(Type::any(to)) ? from : nullptr;
}

}  // namespace vm::opto
