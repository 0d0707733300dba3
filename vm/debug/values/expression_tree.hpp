#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "debug/values/arithmetic.hpp"
#include "debug/values/expression.hpp"

namespace vm::debugger {

struct Expression::Node {
  enum class Kind {
    constant,     // `constant`
    string,       // `characters`
    object_id,    // #`number`
    slot,         // `number`
    name,         // `name`
    member,       // left.`name`
    index,        // left[right]
    negate,       // -left
    promote,      // +left
    complement,   // ~left
    logical_not,  // !left
    cast,         // To the type of `constant`.
    binary,       // left `op` right
    instance_of,  // left instanceof `name`, with `number` pairs of brackets
  };

  // A search of all loaded classes is too slow for each hit of a breakpoint.
  struct ClassCache {
    const Klass* context = nullptr;
    uint64_t version = 0;
    Klass* found = nullptr;
  };

  Kind kind = Kind::constant;
  std::string text;  // As it was written, for messages.
  std::unique_ptr<Node> left;
  std::unique_ptr<Node> right;
  int height = 1;

  TypedValue constant = TypedValue::of(Ref::null);
  std::shared_ptr<const std::u16string> characters;
  uint64_t number = 0;
  BinaryOperator op = BinaryOperator::add;
  std::string name;  // In modified UTF-8.
  std::string path;  // If it is only names with dots between them, which may be a class's: all of those.
  mutable ClassCache class_cache;
};

// These two throw BadCommand.
std::unique_ptr<Expression::Node> parse_expression(std::string_view text);
Evaluated evaluate_part(const Expression::Node& node, const Scene& scene);

bool is_name_letter(char letter);
// As an expression must have it: in backquotes if Java would not allow it. `name` is modified UTF-8.
std::string name_in_expression(std::string_view name);

}  // namespace vm::debugger
