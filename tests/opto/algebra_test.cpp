// Random integer expressions keep their values through value numbering, and stay within the types that it finds.
#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <random>
#include <vector>

#include "opto/graph/value_numbering.hpp"

namespace vm::opto {
namespace {

using enum BasicType;
__extension__ using WideInteger = __int128;

int64_t wrapped(BasicType type, WideInteger value) {
  switch (type) {
    case byte: return static_cast<int8_t>(value);
    case char_: return static_cast<uint16_t>(value);
    case short_: return static_cast<int16_t>(value);
    case int_: return static_cast<int32_t>(value);
    default: return static_cast<int64_t>(value);
  }
}

// Java's arithmetic, written without the compiler's help.
WideInteger java_result(Op op, BasicType kind, WideInteger left, WideInteger right) {
  const int width = kind == int_ ? 32 : 64;
  const int distance = static_cast<int>(right) & (width - 1);
  const WideInteger unsigned_left = left & ((WideInteger{1} << width) - 1);
  switch (op) {
    case Op::add: return left + right;
    case Op::sub: return left - right;
    case Op::mul: return left * right;
    case Op::div: return left / right;
    case Op::rem: return left % right;
    case Op::and_: return left & right;
    case Op::or_: return left | right;
    case Op::xor_: return left ^ right;
    case Op::shl: return left << distance;
    case Op::shr: return left >> distance;
    case Op::ushr: return unsigned_left >> distance;
    case Op::min: return std::min(left, right);
    case Op::max: return std::max(left, right);
    case Op::rotate_left: return unsigned_left << distance | unsigned_left >> (width - distance);
    case Op::multiply_high: return left * right >> 64;
    default: return -left;
  }
}

class Expressions {
 public:
  explicit Expressions(uint32_t seed) : random_(seed) {}

  // Makes one, and returns its node and its value.
  std::pair<Node*, int64_t> make(BasicType kind, int depth) {
    if (depth == 0) return random_() % 2 == 0 ? constant(kind) : parameter(kind);
    if (random_() % 8 == 0) {
      const BasicType to = kind == long_ ? long_ : std::array{byte, char_, short_, int_}[random_() % 4];
      const auto [node, value] = make(to == int_ ? long_ : int_, depth - 1);
      return {values_.convert(to, node), wrapped(to, value)};
    }
    const auto op = static_cast<Op>(static_cast<int>(Op::add) + random_() % 13);
    const BasicType right_kind = op >= Op::shl && op <= Op::ushr ? int_ : kind;
    const auto [left, left_value] = make(kind, depth - 1);
    const auto [right, right_value] = random_() % 2 == 0 ? constant(right_kind) : make(right_kind, depth - 1);
    const bool divides = op == Op::div || op == Op::rem;
    if (divides && right_value == 0) return {left, left_value};
    Node* node = divides ? values_.value(op, kind, {nullptr, left, right}) : values_.binary(op, left, right);
    return {node, wrapped(kind, java_result(op, kind, left_value, right_value))};
  }

  int64_t evaluate(const Node* node) const {
    if (node->op == Op::constant || node->op == Op::parameter)
      return node->op == Op::constant ? node->type.low : arguments_[node->as<ParameterNode>().slot];
    const int64_t left = evaluate(node->operand(0));
    const int64_t right = node->operand_count() == 2 ? evaluate(node->operand(1)) : 0;
    const int64_t value = node->op == Op::convert
                              ? wrapped(node->as<ConvertNode>().to, left)
                              : wrapped(node->kind(), java_result(node->op, node->kind(), left, right));
    if (value < node->type.low || value > node->type.high)
      FAIL(node->info().name << " is " << value << ", but its type is " << node->type.to_string());
    return value;
  }

 private:
  // Mostly near zero or a power of two.
  int64_t number(BasicType kind) {
    const WideInteger base = std::array<WideInteger, 3>{0, WideInteger{1} << random_() % 64, random_()}[random_() % 3];
    return wrapped(kind, (random_() % 2 == 0 ? base : -base) + static_cast<int>(random_() % 21) - 10);
  }

  std::pair<Node*, int64_t> constant(BasicType kind) {
    const int64_t value = number(kind);
    return {values_.constant(kind, value), value};
  }

  std::pair<Node*, int64_t> parameter(BasicType kind) {
    std::array numbers{number(kind), number(kind), number(kind)};
    std::ranges::sort(numbers);
    Node* node =
        graph_.make_parameter(static_cast<uint32_t>(arguments_.size()), Type::range(kind, numbers[0], numbers[2]));
    return {node, arguments_.emplace_back(numbers[random_() % 3])};
  }

  std::mt19937_64 random_;
  Graph graph_;
  ValueNumbering values_{graph_};
  std::vector<int64_t> arguments_;
};

TEST_CASE("a simplified expression has Java's value, within its type") {
  for (uint32_t seed = 0; seed < 20'000; seed++) {
    Expressions expressions(seed);
    const auto [node, value] = expressions.make(seed % 2 == 0 ? int_ : long_, static_cast<int>(1 + seed / 2 % 4));
    CAPTURE(seed);
    REQUIRE(expressions.evaluate(node) == value);
  }
}

// The hash table is keyed by addresses, so many layouts are tried.
TEST_CASE("a node whose operand is replaced always merges with its equal") {
  std::mt19937 random(1);
  int unmerged = 0;
  for (int round = 0; round < 500; round++) {
    Graph graph;
    ValueNumbering values(graph);
    std::vector<Node*> parameters(120);
    for (Node*& parameter : parameters) parameter = graph.make_parameter(0, Type::any(BasicType::int_));
    std::ranges::shuffle(parameters, random);
    for (size_t i = 0; i < parameters.size(); i += 2) {
      const Node* changing = values.value(Op::negate, BasicType::int_, {parameters[i]});
      values.value(Op::negate, BasicType::int_, {parameters[i + 1]});
      values.replace(parameters[i], parameters[i + 1]);
      if (!changing->is_removed) unmerged++;
    }
  }
  CHECK(unmerged == 0);
}

}  // namespace
}  // namespace vm::opto
