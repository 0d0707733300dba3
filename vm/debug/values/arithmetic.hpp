#pragma once

#include "trace/frame_values.hpp"

// Java's operators on primitives (JLS 5.6 and 15.15 to 15.22). The caller has checked the operands' types.
namespace vm::debugger {

enum class BinaryOperator {
  multiply,
  divide,
  remainder,
  add,
  subtract,
  shift_left,
  shift_right,
  shift_right_unsigned,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  equal,
  not_equal,
  bit_and,
  bit_xor,
  bit_or,
  logical_and,
  logical_or,
};

constexpr bool is_numeric_type(BasicType type) { return type > BasicType::boolean && type < BasicType::reference; }
constexpr bool is_integral_type(BasicType type) { return is_numeric_type(type) && !is_floating(type); }

inline TypedValue boolean_value(bool truth) { return {BasicType::boolean, truth}; }
int64_t integer_in(const TypedValue& integral);

// A cast from one numeric type to another.
TypedValue converted_number(const TypedValue& number, BasicType type);
TypedValue negated_number(const TypedValue& number);
// Not the two logical operators. Those on bits need integral operands, and an integral divisor is not zero.
TypedValue apply_to_numbers(BinaryOperator op, const TypedValue& left, const TypedValue& right);

}  // namespace vm::debugger
