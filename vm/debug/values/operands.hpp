#pragma once

#include <string_view>

#include "debug/values/expression_tree.hpp"

// Checks the types of an expression's operands, and applies its operators. Each function throws BadCommand. No message
// gives an object an id, since a condition may fail at every hit.
namespace vm::debugger {

// A value, with the part of the expression that gave it.
struct ExpressionOperand {
  [[noreturn]] void reject(std::string_view complaint) const;
  [[noreturn]] void reject_type(std::string_view wanted) const;

  // These three unbox.
  TypedValue number() const;
  TypedValue integer() const;
  bool truth() const;

  const Expression::Node& node;
  Evaluated result;
};

// For the kinds from `negate` to `cast`, and `instance_of`.
TypedValue apply_unary(const Expression::Node& node, const ExpressionOperand& operand);
// Not for && and ||, which may leave their second operand alone.
TypedValue apply_binary(const Expression::Node& node, const ExpressionOperand& left, const ExpressionOperand& right);

}  // namespace vm::debugger
