#include "opto/evaluator/values.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "object/klass.hpp"
#include "opto/evaluator/fault.hpp"
#include "runtime/thread.hpp"

namespace vm::opto {
namespace {

// Calls `body` with the operands as C++ numbers of that kind.
template <typename Body>
auto with_numbers(BasicType kind, Value left, Value right, Body body) {
  switch (kind) {
    case BasicType::long_: return body(left.as<int64_t>(), right.as<int64_t>());
    case BasicType::float_: return body(left.as<float>(), right.as<float>());
    case BasicType::double_: return body(left.as<double>(), right.as<double>());
    default: return body(left.as<int32_t>(), right.as<int32_t>());
  }
}

template <std::integral T>
Value arithmetic(const Node& node, T left, T right) {
  __extension__ using Wide = __int128;
  using Bits = std::make_unsigned_t<T>;
  const int distance = static_cast<int>(right & (std::numeric_limits<Bits>::digits - 1));
  if ((node.op == Op::div || node.op == Op::rem) && right == 0) throw EvaluationFault(node, "it divides by zero");
  switch (node.op) {
    case Op::add: return static_cast<T>(Wide{left} + right);
    case Op::sub: return static_cast<T>(Wide{left} - right);
    case Op::mul: return static_cast<T>(Wide{left} * right);
    case Op::div: return static_cast<T>(Wide{left} / right);
    case Op::rem: return static_cast<T>(Wide{left} % right);
    case Op::negate: return static_cast<T>(-Wide{left});
    case Op::multiply_high: return static_cast<T>(Wide{left} * right >> std::numeric_limits<Bits>::digits);
    case Op::and_: return left & right;
    case Op::or_: return left | right;
    case Op::xor_: return left ^ right;
    case Op::shl: return static_cast<Bits>(left) << distance;
    case Op::shr: return left >> distance;
    case Op::ushr: return static_cast<Bits>(left) >> distance;
    case Op::rotate_left: return std::rotl(static_cast<Bits>(left), distance);
    case Op::min: return std::min(left, right);
    case Op::max: return std::max(left, right);
    case Op::compare: return left < right ? -1 : left > right ? 1 : 0;
    case Op::reverse_bytes:
      return static_cast<Bits>(__builtin_bswap64(left) >> (64 - std::numeric_limits<Bits>::digits));
    case Op::bit_count: return std::popcount(static_cast<Bits>(left));
    case Op::leading_zeros: return std::countl_zero(static_cast<Bits>(left));
    case Op::trailing_zeros: return std::countr_zero(static_cast<Bits>(left));
    default: throw EvaluationFault(node, unknown_node);
  }
}

template <std::floating_point T>
Value arithmetic(const Node& node, T left, T right) {
  switch (node.op) {
    case Op::add: return left + right;
    case Op::sub: return left - right;
    case Op::mul: return left * right;
    case Op::div: return left / right;
    case Op::negate: return -left;
    case Op::min:
    case Op::max: {
      if (std::isunordered(left, right)) return std::isnan(left) ? left : right;
      const bool is_left_lower = left < right || (left == right && std::signbit(left));
      return is_left_lower == (node.op == Op::min) ? left : right;
    }
    case Op::absolute: return std::fabs(left);
    case Op::square_root: return std::sqrt(left);
    case Op::round: {
      const RoundNode::Toward toward = node.as<RoundNode>().toward;
      return toward == RoundNode::Toward::even    ? std::rint(left)
             : toward == RoundNode::Toward::below ? std::floor(left)
                                                  : std::ceil(left);
    }
    case Op::compare:
      return left < right ? -1 : left > right ? 1 : left == right ? 0 : node.as<CompareNode>().if_unordered;
    default: throw EvaluationFault(node, unknown_node);
  }
}

// A floating number saturates, and NaN gives zero.
template <std::integral To, typename From>
To to_integer(From number) {
  if constexpr (std::floating_point<From>) {
    if (std::isnan(number)) return 0;
    if (number <= static_cast<From>(std::numeric_limits<To>::min())) return std::numeric_limits<To>::min();
    if (number >= static_cast<From>(std::numeric_limits<To>::max())) return std::numeric_limits<To>::max();
  }
  return static_cast<To>(number);
}

template <typename From>
Value convert(From number, BasicType to) {
  switch (to) {
    case BasicType::float_: return static_cast<float>(number);
    case BasicType::double_: return static_cast<double>(number);
    case BasicType::long_: return to_integer<int64_t>(number);
    default: return value_of(to_slot(to_integer<int32_t>(number)), to);
  }
}

Value constant(const Type& type) {
  if (!type.is_reference()) return value_of(type.low, type.kind);
  return type.is_null() ? Handle() : type.object->handle;
}

}  // namespace

Value compute(const Node& node, std::span<const Value> operands) {
  const Value left = operands[0];
  const Value right = operands[1];
  switch (node.op) {
    case Op::constant: return constant(node.type);
    case Op::anchor: return {};
    case Op::cast:
    case Op::reinterpret: return left;
    case Op::current_thread: return Thread::current().java_object();
    case Op::class_of: return low_address(non_null(node, left).klass());
    case Op::length_of:
      if (!non_null(node, left).klass()->is_array()) throw EvaluationFault(node, "its object is no array");
      return left.handle().length();
    case Op::word_at:
      return read_native(from_low<uint8_t>(left.as<LowAddress>()) + node.as<WordNode>().displacement, node.kind());
    case Op::select: {
      const bool holds = passes({node.as<SelectNode>().condition}, node.left()->kind(), left, right);
      return operands[holds ? SelectNode::if_true_operand : SelectNode::if_false_operand];
    }
    case Op::convert: return convert_number(node.left()->kind(), node.as<ConvertNode>().to, left);
    case Op::fused_multiply_add: return fuse(node.kind(), left, right, operands[2]);
    default:
      if (node.operand_count() == 0) throw EvaluationFault(node, unknown_node);
      return with_numbers(node.left()->kind(), left, right,
                          [&](auto first, auto second) { return arithmetic(node, first, second); });
  }
}

Value compute_number(Op op, BasicType kind, Value left, Value right) {
  Node operation;
  operation.op = op;
  return with_numbers(kind, left, right, [&](auto first, auto second) { return arithmetic(operation, first, second); });
}

Value fuse(BasicType kind, Value left, Value right, Value addend) {
  if (kind == BasicType::float_) return std::fma(left.as<float>(), right.as<float>(), addend.as<float>());
  return std::fma(left.as<double>(), right.as<double>(), addend.as<double>());
}

Value convert_number(BasicType from, BasicType to, Value value) {
  return with_numbers(from, value, {}, [&](auto number, auto) { return convert(number, to); });
}

bool passes(Test test, BasicType kind, Value left, Value right) {
  if (kind == BasicType::reference) {
    const Handle object = left.handle();
    const bool holds = test.is_type_test
                           ? !object || object.klass()->is_subtype_of(from_low<Klass>(right.as<LowAddress>()))
                           : are_same(left, right);
    return holds == (test.condition == Condition::equal);
  }
  return with_numbers(kind, left, right, [&](auto first, auto second) {
    if (is_floating(kind) && std::isunordered(first, second)) return test.if_unordered;
    switch (test.condition) {
      case Condition::equal: return first == second;
      case Condition::not_equal: return first != second;
      case Condition::less: return first < second;
      case Condition::greater_equal: return first >= second;
      case Condition::greater: return first > second;
      case Condition::less_equal: return first <= second;
      case Condition::below: return left.bits() < right.bits();
      default: return left.bits() >= right.bits();
    }
  });
}

bool is_of_type(Value value, const Type& type) {
  const auto is_in_range = [&](int64_t number) { return number >= type.low && number <= type.high; };
  if (is_floating(type.kind)) return !type.is_constant() || are_same(value, constant(type));
  if (!type.is_reference())
    return is_in_range(type.kind == BasicType::int_ ? value.as<int32_t>() : value.as<int64_t>());
  const Handle object = value.handle();
  if (!object) return type.may_be_null;
  if (!type.may_be_object || (type.object != nullptr && type.object->handle != object)) return false;
  if (object.klass()->is_array() && !is_in_range(object.length())) return false;
  return type.klass == nullptr ||
         (type.is_exact ? object.klass() == type.klass : object.klass()->is_subtype_of(type.klass));
}

Value value_of(Slot bits, BasicType type) {
  switch (type) {
    case BasicType::void_: return {};
    case BasicType::reference: return from_slot<Handle>(bits);
    case BasicType::boolean: return static_cast<uint8_t>(bits);
    case BasicType::byte: return static_cast<int8_t>(bits);
    case BasicType::char_: return static_cast<uint16_t>(bits);
    case BasicType::short_: return static_cast<int16_t>(bits);
    default: return size_of(type) == 4 ? Value(static_cast<uint32_t>(bits)) : Value(bits);
  }
}

Value read_native(const uint8_t* address, BasicType type) {
  Slot bits = 0;
  std::memcpy(&bits, address, size_of(type));
  return value_of(bits, type);
}

Handle non_null(const Node& user, Value object) {
  if (!object.handle()) throw EvaluationFault(user, "its object is null");
  return object.handle();
}

}  // namespace vm::opto
