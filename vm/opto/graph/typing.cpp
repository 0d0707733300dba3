// The transfer functions of the type lattice. On constants they are Java's arithmetic.
#include "opto/graph/typing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/memory/low_memory.hpp"

namespace vm::opto {
namespace {

using enum BasicType;
__extension__ using Wide = __int128;

int bits_in(BasicType kind) { return static_cast<int>(size_of(kind)) * 8; }

// A constant that overflows wraps around. Any other range that overflows becomes the whole type.
Type integers(BasicType kind, Wide low, Wide high) {
  if (low == high) return Type::constant(kind, kind == int_ ? static_cast<int32_t>(low) : static_cast<int64_t>(low));
  const Type all = Type::any(kind);
  return low < all.low || high > all.high ? all
                                          : Type::range(kind, static_cast<int64_t>(low), static_cast<int64_t>(high));
}

Type shifted(Op op, const Type& value, const Type& count) {
  const BasicType kind = value.kind;
  if (!count.is_constant()) {
    if (op == Op::shl || (op == Op::ushr && value.low < 0)) return Type::any(kind);
    return integers(kind, std::min<int64_t>(value.low, 0), std::max<int64_t>(value.high, 0));
  }
  const auto distance = static_cast<int>(count.low & (bits_in(kind) - 1));
  if (op == Op::shl) return integers(kind, value.low * (Wide{1} << distance), value.high * (Wide{1} << distance));
  if (op == Op::shr || value.low >= 0) return integers(kind, value.low >> distance, value.high >> distance);
  const Wide wrap = Wide{1} << bits_in(kind);
  if (value.high < 0) return integers(kind, (value.low + wrap) >> distance, (value.high + wrap) >> distance);
  return integers(kind, 0, (wrap - 1) >> distance);
}

Type bitwise(Op op, const Type& left, const Type& right) {
  const BasicType kind = left.kind;
  if (left.is_constant() && right.is_constant()) {
    return Type::constant(kind, op == Op::and_  ? left.low & right.low
                                : op == Op::or_ ? left.low | right.low
                                                : left.low ^ right.low);
  }
  if (op == Op::and_ && (left.low >= 0 || right.low >= 0)) {
    return integers(kind, 0, left.low < 0 ? right.high : right.low < 0 ? left.high : std::min(left.high, right.high));
  }
  if (left.low < 0 || right.low < 0) return Type::any(kind);
  return integers(kind, 0, (Wide{1} << std::bit_width(static_cast<uint64_t>(left.high | right.high))) - 1);
}

Type divided(Op op, const Type& left, const Type& right) {
  const BasicType kind = left.kind;
  if (right.is(0)) return Type::any(kind);
  if (left.is_constant() && right.is_constant()) {
    const Wide result = op == Op::div ? Wide{left.low} / right.low : Wide{left.low} % right.low;
    return integers(kind, result, result);
  }
  if (op == Op::rem) {
    const Wide bound = std::max(-Wide{right.low}, Wide{right.high}) - 1;
    return integers(kind, std::clamp<Wide>(left.low, -bound, 0), std::clamp<Wide>(left.high, 0, bound));
  }
  if (right.low < 0) return Type::any(kind);
  const int64_t least = std::max<int64_t>(right.low, 1);
  return integers(kind, left.low / (left.low < 0 ? least : right.high),
                  left.high / (left.high < 0 ? right.high : least));
}

Type integer_result(Op op, const Type& left, const Type& right) {
  const BasicType kind = left.kind;
  switch (op) {
    case Op::add: return integers(kind, Wide{left.low} + right.low, Wide{left.high} + right.high);
    case Op::sub: return integers(kind, Wide{left.low} - right.high, Wide{left.high} - right.low);
    case Op::negate: return integers(kind, -Wide{left.high}, -Wide{left.low});
    case Op::mul: {
      const auto [low, high] = std::minmax({Wide{left.low} * right.low, Wide{left.low} * right.high,
                                            Wide{left.high} * right.low, Wide{left.high} * right.high});
      return integers(kind, low, high);
    }
    case Op::div:
    case Op::rem: return divided(op, left, right);
    case Op::and_:
    case Op::or_:
    case Op::xor_: return bitwise(op, left, right);
    case Op::shl:
    case Op::shr:
    case Op::ushr: return shifted(op, left, right);
    case Op::min: return integers(kind, std::min(left.low, right.low), std::min(left.high, right.high));
    case Op::max: return integers(kind, std::max(left.low, right.low), std::max(left.high, right.high));
    default: return Type::any(kind);
  }
}

double number_of(const Type& constant) {
  return constant.kind == float_ ? std::bit_cast<float>(static_cast<uint32_t>(constant.low))
                                 : std::bit_cast<double>(constant.low);
}

// NaN is never folded, so that its bits are the processor's, as they are in the interpreter.
template <typename Number>
Type floating(BasicType kind, Number value) {
  if (std::isnan(value)) return Type::any(kind);
  return Type::constant(kind, kind == float_ ? std::bit_cast<int32_t>(static_cast<float>(value))
                                             : std::bit_cast<int64_t>(static_cast<double>(value)));
}

// Floats are folded as doubles. A double is precise enough that rounding twice gives the same result.
Type floating_result(Op op, const Type& left, const Type& right) {
  if (left.is_constant() && op == Op::negate) return floating(left.kind, -number_of(left));
  if (!left.is_constant() || !right.is_constant()) return Type::any(left.kind);
  switch (op) {
    case Op::add: return floating(left.kind, number_of(left) + number_of(right));
    case Op::sub: return floating(left.kind, number_of(left) - number_of(right));
    case Op::mul: return floating(left.kind, number_of(left) * number_of(right));
    case Op::div: return floating(left.kind, number_of(left) / number_of(right));
    default: return Type::any(left.kind);
  }
}

Type converted(BasicType to, const Type& value) {
  const Type all = Type::any(to);
  if (is_floating(to)) {
    if (!value.is_constant()) return all;
    return is_floating(value.kind) ? floating(to, number_of(value)) : floating(to, value.low);
  }
  if (is_floating(value.kind)) return all;
  if (value.lies_in(all.low, all.high)) return Type::range(all.kind, value.low, value.high);
  if (!value.is_constant()) return all;
  return Type::constant(int_, all.low + ((value.low ^ all.low) & (all.high - all.low)));
}

Type compared(const Type& left, const Type& right) {
  if (is_floating(left.kind)) return Type::range(int_, -1, 1);
  const auto sign = [](int64_t first, int64_t second) { return first < second ? -1 : first > second ? 1 : 0; };
  return Type::range(int_, sign(left.low, right.high), sign(left.high, right.low));
}

Type result_of(const Node& node, const Type& left, const Type& right) {
  switch (node.op) {
    case Op::constant:
    case Op::word_at:
    case Op::select:
    case Op::fused_multiply_add:
    case Op::current_thread: return node.type;
    case Op::cast: return left;
    case Op::class_of:
      return left.is_exact ? Type::constant(int_, static_cast<int32_t>(low_address(left.klass))) : node.type;
    case Op::length_of: return left.is_null() ? node.type : Type::range(int_, left.low, left.high);
    case Op::convert: return converted(node.as<ConvertNode>().to, left);
    case Op::reinterpret: return left.is_constant() ? Type::constant(node.kind(), left.low) : node.type;
    case Op::compare: return compared(left, right);
    case Op::bit_count:
    case Op::leading_zeros:
    case Op::trailing_zeros: return Type::range(int_, 0, bits_in(left.kind));
    default:
      return is_floating(left.kind) ? floating_result(node.op, left, right) : integer_result(node.op, left, right);
  }
}

}  // namespace

Type infer_type(const Node& node, const Type& left, const Type& right) {
  return join(result_of(node, left, right), node.type);
}

}  // namespace vm::opto
