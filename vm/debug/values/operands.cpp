#include "debug/values/operands.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "debug/bad_command.hpp"
#include "debug/values/loaded_classes.hpp"
#include "debug/values/members.hpp"
#include "debug/values/simple_contents.hpp"
#include "trace/names.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

bool is_boolean_operand(const ExpressionOperand& operand) {
  return unboxed(operand.result.value).type == BasicType::boolean;
}

bool has_literal_text(const ExpressionOperand& operand, const std::u16string& literal) {
  if (operand.result.literal != nullptr) return *operand.result.literal == literal;
  if (operand.result.value.type != BasicType::reference) operand.reject_type("a string");
  const std::optional<HeapText> text = any_characters(operand.result.value);
  return text && text->equals(literal);
}

bool are_equal_operands(const ExpressionOperand& left, const ExpressionOperand& right) {
  if (left.result.literal != nullptr) return has_literal_text(right, *left.result.literal);
  if (right.result.literal != nullptr) return has_literal_text(left, *right.result.literal);
  const TypedValue& first = left.result.value;
  const TypedValue& second = right.result.value;
  if (first.type == BasicType::reference && second.type == BasicType::reference) return first.ref() == second.ref();
  // Java would throw on unboxing null, but a condition is more useful if it is false.
  const auto is_null_variable = [](const ExpressionOperand& operand) {
    return operand.result.value.type == BasicType::reference && !is_object(operand.result.value) &&
           operand.node.kind != Expression::Node::Kind::constant;
  };
  if (is_null_variable(left) || is_null_variable(right)) return false;
  if (is_boolean_operand(left) || is_boolean_operand(right)) return left.truth() == right.truth();
  const TypedValue number = left.number();
  return apply_to_numbers(BinaryOperator::equal, number, right.number()).bits != 0;
}

// By name, so that the class need not be loaded.
bool is_instance_by_name(const ExpressionOperand& operand, const Expression::Node& test) {
  const TypedValue& value = operand.result.value;
  if (value.type != BasicType::reference || operand.result.literal != nullptr)
    operand.reject_type("an object of the run");
  if (!is_object(value)) return false;
  const Klass* klass = &class_of(value.ref());
  for (uint64_t i = 0; i < test.number; i++) {
    if (!klass->is_array()) return false;
    klass = klass->component_class();
  }
  const auto fits = [&](const Klass* each) { return answers_to(*each, test.name); };
  if (std::ranges::any_of(klass->all_interfaces(), fits)) return true;
  while (klass != nullptr && !fits(klass)) klass = klass->super();
  return klass != nullptr;
}

}  // namespace

void ExpressionOperand::reject(std::string_view complaint) const {
  throw BadCommand(format("{} {}.", node.text, complaint));
}

void ExpressionOperand::reject_type(std::string_view wanted) const {
  const TypedValue& value = result.value;
  if (result.literal != nullptr) reject(format("is a string literal, not {}", wanted));
  if (is_object(value)) reject(format("is of class {}, not {}", escaped(source_name(class_of(value.ref()))), wanted));
  if (value.type == BasicType::reference) reject(format("is null, not {}", wanted));
  reject(format("is of type {}, not {}", type_name(value), wanted));
}

TypedValue ExpressionOperand::number() const {
  const TypedValue value = unboxed(result.value);
  if (!is_numeric_type(value.type)) reject_type("a number");
  return value;
}

TypedValue ExpressionOperand::integer() const {
  const TypedValue value = unboxed(result.value);
  if (!is_integral_type(value.type)) reject_type("a whole number");
  return value;
}

bool ExpressionOperand::truth() const {
  const TypedValue value = unboxed(result.value);
  // A boolean on the operand stack is an int, and so is a local's without javac -g.
  const bool may_be_boolean =
      result.storage.kind == Storage::Kind::slot && !value.name && value.type == BasicType::int_;
  if (value.type != BasicType::boolean && !may_be_boolean) reject_type("true or false");
  return from_slot<int32_t>(value.bits) != 0;
}

TypedValue apply_unary(const Expression::Node& node, const ExpressionOperand& operand) {
  using Kind = Expression::Node::Kind;
  switch (node.kind) {
    case Kind::negate: return negated_number(operand.number());
    case Kind::promote: return converted_number(operand.number(), stack_type_of(operand.number().type));
    case Kind::complement:
      return apply_to_numbers(BinaryOperator::bit_xor, operand.integer(), {BasicType::int_, to_slot(-1)});
    case Kind::logical_not: return boolean_value(!operand.truth());
    case Kind::cast: return converted_number(operand.number(), node.constant.type);
    default: return boolean_value(is_instance_by_name(operand, node));
  }
}

TypedValue apply_binary(const Expression::Node& node, const ExpressionOperand& left, const ExpressionOperand& right) {
  const BinaryOperator op = node.op;
  switch (op) {
    case BinaryOperator::equal: return boolean_value(are_equal_operands(left, right));
    case BinaryOperator::not_equal: return boolean_value(!are_equal_operands(left, right));
    case BinaryOperator::bit_and:
    case BinaryOperator::bit_xor:
    case BinaryOperator::bit_or:
      if (is_boolean_operand(left) || is_boolean_operand(right)) {
        const TypedValue first = boolean_value(left.truth());
        return boolean_value(apply_to_numbers(op, first, boolean_value(right.truth())).bits != 0);
      }
      [[fallthrough]];
    case BinaryOperator::shift_left:
    case BinaryOperator::shift_right:
    case BinaryOperator::shift_right_unsigned: {
      const TypedValue first = left.integer();
      return apply_to_numbers(op, first, right.integer());
    }
    default: break;
  }
  const TypedValue first = left.number();
  const TypedValue second = right.number();
  const bool divides = op == BinaryOperator::divide || op == BinaryOperator::remainder;
  if (divides && is_integral_type(first.type) && is_integral_type(second.type) && integer_in(second) == 0)
    throw BadCommand(format("{} divides by zero.", node.text));
  return apply_to_numbers(op, first, second);
}

}  // namespace vm::debugger
