#include "opto/graph/type.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/format.hpp"
#include "object/klass.hpp"

namespace vm::opto {
namespace {

template <typename T>
Type range_of(BasicType kind) {
  return Type::range(kind, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

bool has_no_subtypes(Klass* klass) {
  const Klass* element = klass->element_class();
  return element->is_primitive() || element->flags().is_final();
}

// A null class stands for Object.
bool is_subclass(const Klass* klass, const Klass* other) {
  return other == nullptr || (klass != nullptr && klass->is_subtype_of(other));
}

Klass* common_superclass(Klass* first, Klass* second) {
  if (is_subclass(first, second)) return second;
  while (!is_subclass(second, first)) first = first->super();
  return first;
}

// Whether no object is an instance of both. For interfaces and arrays of references the answer is a conservative no.
bool are_disjoint(const Type& type, const Klass* wanted) {
  if (type.klass == nullptr || type.klass->is_subtype_of(wanted)) return false;
  if (type.is_exact) return true;
  const auto is_open = [](const Klass* klass) {
    return klass->is_interface() || klass->shape == Shape::reference_array;
  };
  return !is_open(type.klass) && !is_open(wanted) && !wanted->is_subtype_of(type.klass);
}

std::optional<bool> decide_fit(const Type& value, const Type& wanted) {
  if (value.is_null()) return true;
  if (!wanted.is_constant()) return {};
  const Klass* klass = from_low<Klass>(static_cast<LowAddress>(wanted.low));
  if (is_subclass(value.klass, klass) || (klass->super() == nullptr && !klass->is_primitive())) return true;
  if (!value.may_be_null && are_disjoint(value, klass)) return false;
  return {};
}

std::optional<bool> decide_equal(const Type& left, const Type& right) {
  if (!left.is_reference()) {
    if (left.high < right.low || right.high < left.low) return false;
    return left.is_constant() && right.is_constant() ? std::optional(true) : std::nullopt;
  }
  if (left.is_constant() && right.is_constant()) return left.object == right.object;
  if (left.may_be_null && right.may_be_null) return {};
  const bool classes_differ = left.is_exact && right.is_exact && left.klass != right.klass;
  return left.is_null() || right.is_null() || classes_differ ? std::optional(false) : std::nullopt;
}

std::optional<bool> decide_less(const Type& left, const Type& right) {
  if (left.high < right.low) return true;
  return left.low >= right.high ? std::optional(false) : std::nullopt;
}

std::optional<bool> decide_below(const Type& left, const Type& right) {
  if (right.low < 0) return {};
  if (left.high < 0 || right.is(0)) return false;
  return left.low >= 0 ? decide_less(left, right) : std::nullopt;
}

}  // namespace

Type Type::any(BasicType type) {
  switch (type) {
    case BasicType::void_: return {};
    case BasicType::reference: return instance_of(nullptr);
    case BasicType::boolean: return range_of<uint8_t>(BasicType::int_);  // Unsafe can store any byte.
    case BasicType::byte: return range_of<int8_t>(BasicType::int_);
    case BasicType::char_: return range_of<uint16_t>(BasicType::int_);
    case BasicType::short_: return range_of<int16_t>(BasicType::int_);
    case BasicType::int_: return range_of<int32_t>(type);
    default: return range_of<int64_t>(type);
  }
}

Type Type::range(BasicType kind, int64_t low, int64_t high) { return {.kind = kind, .low = low, .high = high}; }

Type Type::null() { return {.kind = BasicType::reference, .may_be_null = true}; }

Type Type::instance_of(Klass* klass) {
  if (klass != nullptr && klass->super() == nullptr) klass = nullptr;
  const bool is_exact = klass != nullptr && has_no_subtypes(klass);
  return {BasicType::reference, true, true, is_exact, 0, std::numeric_limits<int32_t>::max(), klass};
}

Type Type::exactly(Klass* klass) {
  Type type = instance_of(klass).non_null();
  type.klass = klass;
  type.is_exact = true;
  return type;
}

Type Type::of(const KnownObject& object) {
  Type type = exactly(object.klass);
  type.object = &object;
  type.low = type.high = object.length;
  return type;
}

bool Type::is_constant() const {
  if (is_reference()) return is_null() || (object != nullptr && !may_be_null);
  return kind != BasicType::void_ && low == high;
}

bool Type::implies(const Type& other) const { return meet(*this, other) == other; }

Type Type::non_null() const {
  Type type = is_null() ? instance_of(nullptr) : *this;
  type.may_be_null = false;
  return type;
}

std::string Type::to_string() const {
  if (kind == BasicType::void_) return {};
  if (is_null()) return "null";
  if (is_reference()) {
    return format("{}{}{}",
                  object != nullptr ? "one "
                  : is_exact        ? "exactly "
                                    : "",
                  klass != nullptr ? source_name_of_class(klass->name().view()) : "object", may_be_null ? "?" : "");
  }
  if (!is_constant()) return *this == any(kind) ? java_name(kind) : format("{} {}..{}", java_name(kind), low, high);
  if (kind == BasicType::float_) return format("float {}", std::bit_cast<float>(static_cast<uint32_t>(low)));
  if (kind == BasicType::double_) return format("double {}", std::bit_cast<double>(low));
  return format("{} {}", java_name(kind), low);
}

Type meet(const Type& first, const Type& second) {
  if (first == second) return first;
  if (is_floating(first.kind)) return Type::any(first.kind);
  Type both = first.is_null() ? second : first;
  both.may_be_null = first.may_be_null || second.may_be_null;
  if (first.is_null() || second.is_null()) return both;
  both.low = std::min(first.low, second.low);
  both.high = std::max(first.high, second.high);
  if (first.object != second.object) both.object = nullptr;
  both.is_exact = first.is_exact && second.is_exact && first.klass == second.klass;
  if (!both.is_exact) both.klass = Type::instance_of(common_superclass(first.klass, second.klass)).klass;
  return both;
}

Type join(const Type& first, const Type& second) {
  if (first.is_null() || second.is_null()) return first.may_be_null && second.may_be_null ? Type::null() : second;
  Type both = second;
  both.low = std::max(first.low, second.low);
  both.high = std::min(first.high, second.high);
  if (both.low > both.high) return second;
  both.may_be_null = first.may_be_null && second.may_be_null;
  // A Type cannot hold both a class and an interface. It keeps the class, which field accesses rely on.
  const bool is_first_sharper =
      is_subclass(first.klass, second.klass) || (first.klass != nullptr && first.klass->super() != nullptr &&
                                                 !first.klass->is_interface() && second.klass->is_interface());
  if (is_first_sharper && !second.is_exact) {
    both.klass = first.klass;
    both.is_exact = first.is_exact;
  }
  if (both.object == nullptr && both.klass == first.klass) both.object = first.object;
  return both;
}

std::string Test::to_string() const {
  constexpr const char* signs[] = {"==", "!=", "<", ">=", ">", "<=", "unsigned <", "unsigned >="};
  if (is_type_test) return condition == Condition::equal ? "fits" : "does not fit";
  return signs[static_cast<size_t>(condition)];
}

std::optional<bool> decide(Test test, const Type& left, const Type& right) {
  if (is_floating(left.kind)) return {};
  // Conditions come in pairs of opposites.
  const bool is_second = static_cast<int>(test.condition) % 2 != 0;
  std::optional<bool> outcome;
  switch (is_second ? opposite(test.condition) : test.condition) {
    case Condition::equal: outcome = test.is_type_test ? decide_fit(left, right) : decide_equal(left, right); break;
    case Condition::less: outcome = decide_less(left, right); break;
    case Condition::greater: outcome = decide_less(right, left); break;
    default: outcome = decide_below(left, right);
  }
  return outcome ? std::optional(*outcome != is_second) : std::nullopt;
}

Type narrowed(const Type& left, Test test, const Type& right) {
  if (test.is_type_test) {
    if (test.condition != Condition::equal || !right.is_constant()) return left;
    return join(left, Type::instance_of(from_low<Klass>(static_cast<LowAddress>(right.low))));
  }
  if (left.is_reference()) return test.condition == Condition::not_equal && right.is_null() ? left.non_null() : left;
  if (is_floating(left.kind)) return left;
  Type bound = left;
  switch (test.condition) {
    case Condition::equal: return join(right, left);
    case Condition::less: bound.high = right.high - (right.high > left.low ? 1 : 0); break;
    case Condition::less_equal: bound.high = right.high; break;
    case Condition::greater: bound.low = right.low + (right.low < left.high ? 1 : 0); break;
    case Condition::greater_equal: bound.low = right.low; break;
    case Condition::below:
      if (right.low >= 0) bound = Type::range(left.kind, 0, right.high - 1);
      break;
    default: break;
  }
  return join(bound, left);
}

}  // namespace vm::opto
