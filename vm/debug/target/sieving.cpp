#include "debug/target/sieving.hpp"

#include <algorithm>
#include <map>

#include "debug/bad_command.hpp"
#include "debug/values/expression_tree.hpp"
#include "debug/values/members.hpp"
#include "object/known.hpp"

namespace vm::debugger {
namespace {

using Form = Sieve::Kind;

// The part of the condition is left to the debugger.
struct CannotSieve {};

Sieve constant_of(BasicType type, Slot bits) { return {.kind = Form::constant, .type = type, .bits = bits}; }
Sieve int_constant(int32_t number) { return constant_of(BasicType::int_, to_slot(number)); }

Sieve comparison_of(Condition condition, Sieve left, Sieve right) {
  return {.kind = Form::comparison,
          .parts = {std::move(left), std::move(right)},
          .condition = condition,
          .if_unordered = condition == Condition::not_equal};
}

Sieve arithmetic_of(Arithmetic operation, Sieve left, Sieve right) {
  const BasicType type = stack_type_of(left.type);
  return {.kind = Form::arithmetic, .type = type, .parts = {std::move(left), std::move(right)}, .operation = operation};
}

// A narrow type is reached through int.
Sieve conversion_of(Sieve value, BasicType type) {
  if (const BasicType wide = stack_type_of(type); stack_type_of(value.type) != wide)
    value = {.kind = Form::conversion, .type = wide, .parts = {std::move(value)}};
  if (stack_type_of(type) == type) return value;
  return {.kind = Form::conversion, .type = type, .parts = {std::move(value)}};
}

Sieve negation_of(Sieve test) {
  if (test.kind == Form::comparison) {
    test.condition = opposite(test.condition);
    test.if_unordered = !test.if_unordered;
  } else if (test.kind != Form::unknown) {
    test.kind = test.kind == Form::all ? Form::any : Form::all;
    for (Sieve& part : test.parts) part = negation_of(std::move(part));
  }
  return test;
}

Sieve with_class(Form form, Sieve object, Klass* klass) {
  return {.kind = form, .type = BasicType::reference, .parts = {std::move(object)}, .klass = klass};
}

Sieve field_of(Sieve object, const Field& field) {
  return {.kind = Form::field, .type = field.type, .parts = {std::move(object)}, .field = &field};
}

Sieve length_of(Sieve array) { return {.kind = Form::length, .type = BasicType::int_, .parts = {std::move(array)}}; }

Sieve element_of_array(Sieve array, Sieve index, BasicType type) {
  return {.kind = Form::element, .type = type, .parts = {std::move(array), std::move(index)}};
}

// It tests the length and the last few letters of a Latin-1 string, and leaves the rest to the debugger.
Sieve has_text(const Sieve& object, const std::u16string& text) {
  constexpr size_t most_letters = 8;
  if (std::ranges::any_of(text, [](char16_t letter) { return letter > UINT8_MAX; })) throw CannotSieve();
  Klass* string_class = known::String.get();
  const Sieve string = with_class(Form::exact, object, string_class);
  const Sieve coder = field_of(string, *string_class->find_field("coder"_symbol));
  const Sieve letters = with_class(Form::exact, field_of(string, *string_class->find_field("value"_symbol)),
                                   primitive_class(BasicType::byte)->array_class);
  const Sieve length{.kind = Form::provided,
                     .type = BasicType::int_,
                     .parts = {comparison_of(Condition::not_equal, coder, int_constant(0)), length_of(letters)}};
  Sieve test{.kind = Form::all,
             .parts = {comparison_of(Condition::not_equal, object, constant_of(BasicType::reference, 0)),
                       comparison_of(Condition::equal, length, int_constant(static_cast<int32_t>(text.size())))}};
  for (size_t at = text.size() - std::min(text.size(), most_letters); at < text.size(); at++) {
    const Sieve letter = element_of_array(letters, int_constant(static_cast<int32_t>(at)), BasicType::byte);
    test.parts.push_back(comparison_of(Condition::equal, letter, int_constant(static_cast<int8_t>(text[at]))));
  }
  if (text.size() > most_letters) test.parts.emplace_back();
  return test;
}

class SieveMaker {
 public:
  using Node = Expression::Node;

  SieveMaker(const Scene& scene, const CellFinder& cell_of, const SampleWrite* write)
      : scene_(scene), cell_of_(cell_of), write_(write) {}

  Sieve test(const Node& node) {
    try {
      return known_test(node);
    } catch (const CannotSieve&) {
      return {};
    } catch (const BadCommand&) {
      return {};  // This scene did not get as far as that part.
    }
  }

  Sieve old_value() const {
    const Location& location = write_->location;
    if (!location.is_in_heap()) return slot(location.index, location.type);
    const Sieve holder = object(write_->holder);
    return write_->field != nullptr ? field_of(holder, *write_->field)
                                    : element_of_array(holder, int_constant(location.index), location.type);
  }

  Sieve new_value() const {
    const BasicType type = write_->location.type;
    if (write_->instruction.kind() == BytecodeKind::increment) {
      Sieve sum = arithmetic_of(Arithmetic::add, old_value(), int_constant(write_->instruction.increment()));
      sum.type = type;
      return sum;
    }
    Sieve stored{.kind = Form::operand, .type = type, .bits = static_cast<Slot>(slots_of(type))};
    if (!write_->location.is_in_heap() || type == stack_type_of(type)) return stored;
    if (type != BasicType::boolean) return conversion_of(stored, type);
    stored = arithmetic_of(Arithmetic::and_, stored, int_constant(1));
    stored.type = type;
    return stored;
  }

 private:
  Evaluated sample(const Node& node) const { return evaluate_part(node, scene_); }
  static Sieve slot(int32_t index, BasicType type) {
    return {.kind = Form::slot, .type = type, .bits = static_cast<Slot>(index)};
  }
  Sieve object(Ref ref) const { return {.kind = Form::object, .type = BasicType::reference, .cell = cell_of_(ref)}; }

  Sieve known_test(const Node& node) {
    static const std::map<BinaryOperator, Condition> conditions{
        {BinaryOperator::less, Condition::less},       {BinaryOperator::less_or_equal, Condition::less_equal},
        {BinaryOperator::greater, Condition::greater}, {BinaryOperator::greater_or_equal, Condition::greater_equal},
        {BinaryOperator::equal, Condition::equal},     {BinaryOperator::not_equal, Condition::not_equal}};
    if (node.kind == Node::Kind::logical_not) return negation_of(test(*node.left));
    if (node.kind != Node::Kind::binary) {
      const Sieve flag = value(node);
      if (flag.type != BasicType::boolean) throw CannotSieve();
      return comparison_of(Condition::not_equal, flag, int_constant(0));
    }
    if (node.op == BinaryOperator::logical_and || node.op == BinaryOperator::logical_or) {
      return {.kind = node.op == BinaryOperator::logical_and ? Form::all : Form::any,
              .parts = {test(*node.left), test(*node.right)}};
    }
    const auto found = conditions.find(node.op);
    if (found == conditions.end()) throw CannotSieve();
    sample(node);  // It checks the types.
    if (found->second == Condition::not_equal) return negation_of(equality(*node.left, *node.right));
    if (found->second == Condition::equal) return equality(*node.left, *node.right);
    return compared_numbers(found->second, *node.left, *node.right);
  }

  static bool is_literal(const Node& node) {
    return node.kind == Node::Kind::string || node.kind == Node::Kind::constant;
  }

  Sieve equality(const Node& left, const Node& right) {
    if (is_literal(left) && !is_literal(right)) return equality(right, left);
    if (right.kind == Node::Kind::constant && right.constant.type == BasicType::boolean)
      return right.constant.bits != 0 ? known_test(left) : negation_of(known_test(left));
    if (sample(left).value.type != BasicType::reference) return compared_numbers(Condition::equal, left, right);
    if (right.kind == Node::Kind::string) return has_text(value(left), *right.characters);
    if (sample(right).value.type != BasicType::reference) throw CannotSieve();
    return comparison_of(Condition::equal, value(left), value(right));
  }

  Sieve compared_numbers(Condition condition, const Node& left, const Node& right) {
    const Sieve first = number(left);
    const Sieve second = number(right);
    const BasicType type = apply_to_numbers(BinaryOperator::add, {first.type, 0}, {second.type, 0}).type;
    return comparison_of(condition, conversion_of(first, type), conversion_of(second, type));
  }

  Sieve number(const Node& node) {
    Sieve found = value(node);
    if (!is_numeric_type(found.type)) throw CannotSieve();
    return found;
  }

  Sieve value(const Node& node) {
    const Evaluated seen = sample(node);
    const BasicType type = seen.value.type;
    if (seen.literal != nullptr || type == BasicType::void_) throw CannotSieve();
    const auto with_minus_one = [&](Arithmetic operation) {
      return arithmetic_of(operation, conversion_of(number(*node.left), type), conversion_of(int_constant(-1), type));
    };
    switch (node.kind) {
      case Node::Kind::constant: return constant_of(type, seen.value.bits);
      case Node::Kind::object_id: return object(seen.value.ref());
      case Node::Kind::negate: return with_minus_one(Arithmetic::mul);
      case Node::Kind::complement: return with_minus_one(Arithmetic::xor_);
      case Node::Kind::promote:
      case Node::Kind::cast: return conversion_of(number(*node.left), type);
      case Node::Kind::binary: return computed(node, type);
      default: return stored(node, seen);
    }
  }

  Sieve computed(const Node& node, BasicType type) {
    using enum BinaryOperator;
    static const std::map<BinaryOperator, Arithmetic> operations{
        {multiply, Arithmetic::mul},    {divide, Arithmetic::div},
        {remainder, Arithmetic::rem},   {add, Arithmetic::add},
        {subtract, Arithmetic::sub},    {shift_left, Arithmetic::shl},
        {shift_right, Arithmetic::shr}, {shift_right_unsigned, Arithmetic::ushr},
        {bit_and, Arithmetic::and_},    {bit_xor, Arithmetic::xor_},
        {bit_or, Arithmetic::or_}};
    if (!is_numeric_type(type) || (node.op == remainder && is_floating(type))) throw CannotSieve();
    const bool is_shift = node.op >= shift_left && node.op <= shift_right_unsigned;
    return arithmetic_of(operations.at(node.op), conversion_of(number(*node.left), type),
                         conversion_of(number(*node.right), is_shift ? BasicType::int_ : type));
  }

  // The owner of a member or an element, of the class that it has in the scene.
  Sieve owner_of(const Node& node) {
    Sieve owner = value(*node.left);
    return with_class(Form::exact, std::move(owner), &class_of(sample(*node.left).value.ref()));
  }

  // A watch's condition is about the state after the write, and the sieve runs before it.
  Sieve stored(const Node& node, const Evaluated& seen) {
    if (write_ != nullptr && node.kind == Node::Kind::name && (node.name == "old" || node.name == "new")) {
      if (seen.value.type != write_->location.type) throw CannotSieve();
      return node.name == "old" ? old_value() : new_value();
    }
    switch (seen.storage.kind) {
      case Storage::Kind::slot: return in_slot(node, seen.value);
      case Storage::Kind::field: return in_field(node, seen.storage);
      case Storage::Kind::element: return in_array(node, seen);
      case Storage::Kind::nowhere: break;
    }
    if (node.kind != Node::Kind::member || node.name != "length") throw CannotSieve();
    Sieve array = owner_of(node);
    if (!array.klass->is_array()) throw CannotSieve();
    return length_of(std::move(array));
  }

  Sieve in_slot(const Node& node, const TypedValue& seen) const {
    if (node.kind == Node::Kind::index && node.right->kind != Node::Kind::constant) throw CannotSieve();
    if (write_ != nullptr && seen.local < 0) throw CannotSieve();
    if (write_ == nullptr || write_->location.is_in_heap() || write_->location.index != seen.slot)
      return slot(seen.slot, seen.type);
    if (seen.type != write_->location.type) throw CannotSieve();
    return new_value();
  }

  Sieve in_field(const Node& node, const Storage& storage) {
    const Field& field = *storage.field;
    const bool is_watched = write_ != nullptr && write_->field == &field;
    if (field.flags.is_static()) {
      const bool is_through_object = node.left && sample(*node.left).storage.kind != Storage::Kind::nowhere;
      if (is_through_object || node.path.empty() || !field.holder->is_initialized()) throw CannotSieve();
      if (is_watched) return new_value();
      return field_of({.kind = Form::mirror, .type = BasicType::reference, .klass = field.holder}, field);
    }
    if (node.kind == Node::Kind::index) throw CannotSieve();
    Sieve owner = node.left ? owner_of(node) : receiver_with(field);
    if (!is_watched) return field_of(std::move(owner), field);
    const Sieve is_another = comparison_of(Condition::not_equal, owner, object(write_->holder));
    return after_write(field_of(std::move(owner), field), is_another, storage.holder == write_->holder);
  }

  // A load that may be of the watched location. The sieve expects the same case as the scene has.
  Sieve after_write(const Sieve& load, const Sieve& is_another, bool is_written) const {
    return {.kind = Form::provided,
            .type = load.type,
            .parts = {is_written ? is_another : negation_of(is_another), is_written ? new_value() : load}};
  }

  Sieve receiver_with(const Field& field) const {
    const Method& method = *scene_.frame.method;
    const bool is_overwritten = write_ != nullptr && !write_->location.is_in_heap() && write_->location.index == 0;
    if (is_overwritten || !method.holder()->is_subtype_of(field.holder)) throw CannotSieve();
    return with_class(Form::instance, slot(0, BasicType::reference), method.holder());
  }

  Sieve in_array(const Node& node, const Evaluated& seen) {
    if (node.kind != Node::Kind::index) throw CannotSieve();
    const Sieve array = owner_of(node);
    const Sieve index = number(*node.right);
    if (!array.klass->is_array() || stack_type_of(index.type) != BasicType::int_) throw CannotSieve();
    Sieve element = element_of_array(array, index, seen.value.type);
    if (write_ == nullptr || write_->location.kind != Location::Kind::element) return element;
    const Sieve is_another{.kind = Form::any,
                           .parts = {comparison_of(Condition::not_equal, array, object(write_->holder)),
                                     comparison_of(Condition::not_equal, index, int_constant(write_->location.index))}};
    const bool is_written = seen.storage.holder == write_->holder && seen.storage.index == write_->location.index;
    return after_write(element, is_another, is_written);
  }

  const Scene& scene_;
  const CellFinder& cell_of_;
  const SampleWrite* write_;
};

}  // namespace

Sieve sieve_for_breakpoint(const Expression& condition, const Scene& scene, const CellFinder& cell_of) {
  return SieveMaker(scene, cell_of, nullptr).test(condition.root());
}

// If the location no longer has the value of the last write, something without a wire has written it.
Sieve sieve_for_watch(const Expression& condition, const Scene& scene, const CellFinder& cell_of,
                      const SampleWrite& write) {
  SieveMaker maker(scene, cell_of, &write);
  Sieve test = maker.test(condition.root());
  if (!write.location.is_in_heap()) return test;
  if (write.latest == nullptr || (write.field != nullptr && !write.field->holder->is_initialized())) return {};
  const Sieve noted{.kind = Form::noted_value, .type = write.location.type, .notepad = write.latest};
  return {.kind = Form::any,
          .parts = {comparison_of(Condition::not_equal, maker.old_value(), noted),
                    std::move(test),
                    {.kind = Form::note, .parts = {maker.new_value()}, .notepad = write.latest}}};
}

size_t count_unknowns(const Sieve& sieve) {
  size_t count = sieve.kind == Form::unknown ? 1 : 0;
  for (const Sieve& part : sieve.parts) count += count_unknowns(part);
  return count;
}

}  // namespace vm::debugger
