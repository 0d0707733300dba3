#include <algorithm>
#include <cctype>

#include "base/format.hpp"
#include "base/text/modified_utf8.hpp"
#include "base/text/printable.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/bad_command.hpp"
#include "debug/values/expression_tree.hpp"
#include "debug/values/literals.hpp"

namespace vm::debugger {
namespace {

struct OperatorRow {
  std::string_view sign;
  int precedence;
  BinaryOperator op;
};

constexpr int relational_precedence = 7;

// A sign comes before the shorter ones that it starts with.
constexpr OperatorRow operator_rows[] = {
    {"||", 1, BinaryOperator::logical_or},
    {"&&", 2, BinaryOperator::logical_and},
    {"|", 3, BinaryOperator::bit_or},
    {"^", 4, BinaryOperator::bit_xor},
    {"&", 5, BinaryOperator::bit_and},
    {"==", 6, BinaryOperator::equal},
    {"!=", 6, BinaryOperator::not_equal},
    {">>>", 8, BinaryOperator::shift_right_unsigned},
    {">>", 8, BinaryOperator::shift_right},
    {"<<", 8, BinaryOperator::shift_left},
    {"<=", relational_precedence, BinaryOperator::less_or_equal},
    {">=", relational_precedence, BinaryOperator::greater_or_equal},
    {"<", relational_precedence, BinaryOperator::less},
    {">", relational_precedence, BinaryOperator::greater},
    {"+", 9, BinaryOperator::add},
    {"-", 9, BinaryOperator::subtract},
    {"*", 10, BinaryOperator::multiply},
    {"/", 10, BinaryOperator::divide},
    {"%", 10, BinaryOperator::remainder},
};

bool is_decimal_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Recursive descent, with precedence climbing for the binary operators. Positions are the text that is left.
class ExpressionParser {
 public:
  using Node = Expression::Node;
  using Tree = std::unique_ptr<Node>;

  explicit ExpressionParser(std::string_view text) : rest_(text) {
    while (!rest_.empty() && is_blank(rest_.back())) rest_.remove_suffix(1);
    whole_ = next();
  }

  Tree parse() {
    if (whole_.empty()) throw BadCommand("the expression is empty.");
    Tree tree = binary(0);
    if (!next().empty()) reject_rest("an operator");
    return tree;
  }

 private:
  // Parsing, evaluating and freeing a tree all recurse.
  static constexpr int most_levels = 100;

  static bool is_blank(char letter) { return std::isspace(static_cast<unsigned char>(letter)) != 0; }

  static void check_levels(int levels) {
    if (levels > most_levels) throw BadCommand(format("the expression is nested more than {} deep.", most_levels));
  }

  std::string_view next() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
    return rest_;
  }

  bool take(std::string_view sign) {
    if (!next().starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  std::string_view next_word() {
    next();
    return rest_.substr(0, std::ranges::find_if_not(rest_, is_name_letter) - rest_.begin());
  }

  std::string read_since(std::string_view start) const {
    start.remove_suffix(rest_.size());
    while (!start.empty() && is_blank(start.back())) start.remove_suffix(1);
    return printable(start);
  }

  [[noreturn]] void reject_rest(std::string_view wanted) {
    if (next().empty()) throw BadCommand(format("{} must be followed by {}.", read_since(whole_), wanted));
    if (rest_.starts_with('='))
      throw BadCommand("= would change the run, which the debugger never does. To compare, write ==.");
    throw BadCommand(
        format("{} cannot be read from `{}` on, where {} must come.", printable(whole_), printable(rest_), wanted));
  }

  Tree make(Node::Kind kind, std::string_view start, Tree left = {}, Tree right = {}) const {
    Tree node = std::make_unique<Node>();
    node->kind = kind;
    node->text = read_since(start);
    node->height = 1 + std::max(left ? left->height : 0, right ? right->height : 0);
    check_levels(node->height);
    node->left = std::move(left);
    node->right = std::move(right);
    return node;
  }

  Tree constant(std::string_view start, const TypedValue& value) const {
    Tree node = make(Node::Kind::constant, start);
    node->constant = value;
    return node;
  }

  std::string take_name() {
    std::string_view name = next_word();
    if (take("`")) {
      name = rest_.substr(0, rest_.find('`'));
      rest_.remove_prefix(name.size());
      if (name.empty() || !take("`")) reject_rest("a name and a closing backquote");
    } else {
      if (name.empty()) reject_rest("a name");
      rest_.remove_prefix(name.size());
    }
    return encode_modified_utf8(decode_modified_utf8(name));
  }

  void reject_increment() {
    if (next().starts_with("++") || rest_.starts_with("--"))
      throw BadCommand(format("{} would change the run, which the debugger never does.", rest_.substr(0, 2)));
  }

  Tree binary(int least_precedence) {
    const std::string_view start = next();
    for (Tree left = unary();;) {
      if (next_word() == "instanceof" && relational_precedence >= least_precedence) {
        left = instance_test(start, std::move(left));
        continue;
      }
      reject_increment();
      const auto* row =
          std::ranges::find_if(operator_rows, [&](const OperatorRow& each) { return rest_.starts_with(each.sign); });
      if (row == std::end(operator_rows) || row->precedence < least_precedence) return left;
      take(row->sign);
      Tree right = binary(row->precedence + 1);
      left = make(Node::Kind::binary, start, std::move(left), std::move(right));
      left->op = row->op;
    }
  }

  Tree instance_test(std::string_view start, Tree operand) {
    take("instanceof");
    std::string name = take_name();
    while (take(".")) name += '.' + take_name();
    uint64_t dimensions = 0;
    for (; take("["); dimensions++) {
      if (!take("]")) reject_rest("]");
    }
    Tree node = make(Node::Kind::instance_of, start, std::move(operand));
    node->name = name;
    node->number = dimensions;
    return node;
  }

  Tree unary(bool follows_minus = false) {
    check_levels(++levels_);
    Tree node = prefixed(follows_minus);
    levels_--;
    return node;
  }

  Tree prefixed(bool follows_minus) {
    const std::string_view start = next();
    reject_increment();
    if (take("-")) return make(Node::Kind::negate, start, unary(true));
    if (take("+")) return make(Node::Kind::promote, start, unary());
    if (take("~")) return make(Node::Kind::complement, start, unary());
    if (take("!")) return make(Node::Kind::logical_not, start, unary());
    if (const std::optional<BasicType> type = take_cast()) {
      Tree node = make(Node::Kind::cast, start, unary());
      node->constant.type = *type;
      return node;
    }
    return suffixed(start, primary(follows_minus));
  }

  std::optional<BasicType> take_cast() {
    const std::string_view start = rest_;
    if (!take("(")) return {};
    for (const char letter : std::string_view("BSCIJFD")) {
      const BasicType type = basic_type_of(letter);
      if (next_word() == java_name(type) && take(java_name(type)) && take(")")) return type;
    }
    rest_ = start;
    return {};
  }

  Tree suffixed(std::string_view start, Tree node) {
    for (;;) {
      if (take(".")) {
        node = member(start, std::move(node));
      } else if (take("[")) {
        Tree index = next().empty() || rest_.starts_with(']') ? nullptr : binary(0);
        if (!index || !take("]")) throw BadCommand(format("{} needs a number in brackets, as in [0].", node->text));
        node = make(Node::Kind::index, start, std::move(node), std::move(index));
        if (!rest_.empty() && is_name_letter(rest_[0]))
          throw BadCommand(format("{} must be followed by .field or [index].", node->text));
      } else if (rest_.starts_with('(') && !node->name.empty()) {
        throw BadCommand(
            format("{}() is a call, and the debugger runs no Java code. Read a field, or use .size, .length or [key].",
                   node->text));
      } else {
        return node;
      }
    }
  }

  Tree member(std::string_view start, Tree owner) {
    const std::string name = take_name();
    Tree node = make(Node::Kind::member, start, std::move(owner));
    node->name = name;
    if (!node->left->path.empty()) node->path = node->left->path + '.' + name;
    return node;
  }

  Tree primary(bool follows_minus) {
    const std::string_view start = next();
    if (rest_.empty()) reject_rest("a value");
    if (take("(")) {
      Tree inner = binary(0);
      if (!take(")")) reject_rest(")");
      return inner;
    }
    if (take("#")) return numbered(Node::Kind::object_id, start);
    if (rest_[0] == '"' || rest_[0] == '\'') return quoted();
    if (is_at_slot()) return numbered(Node::Kind::slot, start);
    if (is_decimal_digit(rest_[0]) || (rest_.size() > 1 && rest_[0] == '.' && is_decimal_digit(rest_[1])))
      return constant(start, take_number_literal(rest_, follows_minus));
    const std::string_view word = next_word();
    if (word.empty() && rest_[0] != '`') reject_rest("a value");
    const std::string name = take_name();
    if (word == "true" || word == "false") return constant(start, boolean_value(word == "true"));
    if (word == "null") return constant(start, TypedValue::of(Ref::null));
    Tree node = make(Node::Kind::name, start);
    node->path = node->name = name;
    return node;
  }

  // A whole number is a slot where a literal would be of no use: on its own, or before a field or an index.
  bool is_at_slot() const {
    const std::string_view after = rest_.substr(std::ranges::find_if_not(rest_, is_decimal_digit) - rest_.begin());
    if (after.size() == rest_.size()) return false;
    if (after.empty()) return rest_.size() == whole_.size();
    if (after.size() > 1 && after[0] == '.')
      return after[1] == '`' || (is_name_letter(after[1]) && !is_decimal_digit(after[1]));
    return after[0] == '[';
  }

  // No slot or id is as large as the number that stands for a bad one.
  Tree numbered(Node::Kind kind, std::string_view start) {
    const std::string_view digits = next_word();
    take(digits);
    Tree node = make(kind, start);
    node->number = whole_number(digits).value_or(INT64_MAX);
    return node;
  }

  Tree quoted() {
    const std::string_view start = rest_;
    const std::u16string characters = take_quoted_literal(rest_);
    if (start[0] == '\'') {
      if (characters.size() != 1)
        throw BadCommand(format("{} is not one character. A string has double quotes.", read_since(start)));
      return constant(start, {BasicType::char_, characters[0]});
    }
    Tree node = make(Node::Kind::string, start);
    node->characters = std::make_shared<std::u16string>(characters);
    return node;
  }

  std::string_view whole_;
  std::string_view rest_;
  int levels_ = 0;
};

}  // namespace

std::unique_ptr<Expression::Node> parse_expression(std::string_view text) { return ExpressionParser(text).parse(); }

bool is_name_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return byte >= 0x80 || std::isalnum(byte) != 0 || letter == '_' || letter == '$';
}

std::string name_in_expression(std::string_view name) {
  const bool is_plain = !name.empty() && !is_decimal_digit(name[0]) && std::ranges::all_of(name, is_name_letter);
  return is_plain ? escaped(name) : format("`{}`", escaped(name));
}

}  // namespace vm::debugger
