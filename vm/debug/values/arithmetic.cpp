#include "debug/values/arithmetic.hpp"

#include <cmath>
#include <limits>

namespace vm::debugger {
namespace {

// Java rounds toward zero and saturates, where C++ leaves a number that is too large undefined.
template <typename Integer>
Integer saturated_integer(double number) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(number)) return 0;
  if (number >= static_cast<double>(Limits::max())) return Limits::max();
  return number <= static_cast<double>(Limits::min()) ? Limits::min() : static_cast<Integer>(number);
}

TypedValue wrapped_integer(BasicType type, uint64_t bits) {
  switch (type) {
    case BasicType::byte: return {type, to_slot(static_cast<int8_t>(bits))};
    case BasicType::short_: return {type, to_slot(static_cast<int16_t>(bits))};
    case BasicType::char_: return {type, static_cast<uint16_t>(bits)};
    case BasicType::int_: return {type, static_cast<uint32_t>(bits)};
    default: return {type, bits};
  }
}

template <typename Number>
TypedValue compared_numbers(BinaryOperator op, Number left, Number right) {
  switch (op) {
    case BinaryOperator::less: return boolean_value(left < right);
    case BinaryOperator::less_or_equal: return boolean_value(left <= right);
    case BinaryOperator::greater: return boolean_value(left > right);
    case BinaryOperator::greater_or_equal: return boolean_value(left >= right);
    case BinaryOperator::equal: return boolean_value(left == right);
    default: return boolean_value(left != right);
  }
}

template <typename Float>
TypedValue apply_to_floats(BinaryOperator op, BasicType type, const TypedValue& first, const TypedValue& second) {
  const auto left = from_slot<Float>(converted_number(first, type).bits);
  const auto right = from_slot<Float>(converted_number(second, type).bits);
  switch (op) {
    case BinaryOperator::multiply: return {type, to_slot(left * right)};
    case BinaryOperator::divide: return {type, to_slot(left / right)};
    case BinaryOperator::remainder: return {type, to_slot(std::fmod(left, right))};
    case BinaryOperator::add: return {type, to_slot(left + right)};
    case BinaryOperator::subtract: return {type, to_slot(left - right)};
    default: return compared_numbers(op, left, right);
  }
}

// Unsigned arithmetic wraps around as Java's does, and an int is the low half of the result.
TypedValue apply_to_integers(BinaryOperator op, BasicType type, int64_t left, int64_t right) {
  const auto a = static_cast<uint64_t>(left);
  const auto b = static_cast<uint64_t>(right);
  const uint64_t distance = b % (8 * size_of(type));
  switch (op) {
    case BinaryOperator::multiply: return wrapped_integer(type, a * b);
    // The processor traps on the least long divided by -1.
    case BinaryOperator::divide: return wrapped_integer(type, right == -1 ? -a : static_cast<uint64_t>(left / right));
    case BinaryOperator::remainder: return wrapped_integer(type, right == -1 ? 0 : left % right);
    case BinaryOperator::add: return wrapped_integer(type, a + b);
    case BinaryOperator::subtract: return wrapped_integer(type, a - b);
    case BinaryOperator::shift_left: return wrapped_integer(type, a << distance);
    case BinaryOperator::shift_right: return wrapped_integer(type, left >> distance);
    case BinaryOperator::shift_right_unsigned: return wrapped_integer(type, wrapped_integer(type, a).bits >> distance);
    case BinaryOperator::bit_and: return wrapped_integer(type, a & b);
    case BinaryOperator::bit_xor: return wrapped_integer(type, a ^ b);
    case BinaryOperator::bit_or: return wrapped_integer(type, a | b);
    default: return compared_numbers(op, left, right);
  }
}

}  // namespace

int64_t integer_in(const TypedValue& integral) {
  return integral.type == BasicType::long_ ? from_slot<int64_t>(integral.bits) : from_slot<int32_t>(integral.bits);
}

TypedValue converted_number(const TypedValue& number, BasicType type) {
  if (!is_floating(number.type)) {
    const int64_t integer = integer_in(number);
    if (type == BasicType::float_) return {type, to_slot(static_cast<float>(integer))};
    return type == BasicType::double_ ? TypedValue{type, to_slot(static_cast<double>(integer))}
                                      : wrapped_integer(type, integer);
  }
  const double real = number.type == BasicType::float_ ? from_slot<float>(number.bits) : from_slot<double>(number.bits);
  switch (type) {
    case BasicType::float_: return {type, to_slot(static_cast<float>(real))};
    case BasicType::double_: return {type, to_slot(real)};
    case BasicType::long_: return wrapped_integer(type, saturated_integer<int64_t>(real));
    default: return wrapped_integer(type, saturated_integer<int32_t>(real));
  }
}

TypedValue negated_number(const TypedValue& number) {
  if (number.type == BasicType::float_) return {number.type, to_slot(-from_slot<float>(number.bits))};
  if (number.type == BasicType::double_) return {number.type, to_slot(-from_slot<double>(number.bits))};
  return apply_to_integers(BinaryOperator::subtract, stack_type_of(number.type), 0, integer_in(number));
}

TypedValue apply_to_numbers(BinaryOperator op, const TypedValue& left, const TypedValue& right) {
  const auto has = [&](BasicType type) { return left.type == type || right.type == type; };
  if (has(BasicType::double_)) return apply_to_floats<double>(op, BasicType::double_, left, right);
  if (has(BasicType::float_)) return apply_to_floats<float>(op, BasicType::float_, left, right);
  // The distance of a shift has no say in the type.
  const bool is_shift = op >= BinaryOperator::shift_left && op <= BinaryOperator::shift_right_unsigned;
  const bool is_long = is_shift ? left.type == BasicType::long_ : has(BasicType::long_);
  return apply_to_integers(op, is_long ? BasicType::long_ : BasicType::int_, integer_in(left), integer_in(right));
}

}  // namespace vm::debugger
