#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "arch/macro_assembler.hpp"
#include "bytecode/basic_type.hpp"
#include "object/handle.hpp"

namespace vm::opto {

// A constant object. A compilation has one of these for each, so pointers to them compare as the objects do.
struct KnownObject {
  Handle handle;
  Klass* klass;
  int32_t length;                    // Of an array.
  const Ref* cell;                   // A root that lasts as long as the code. May be null until the code is made.
  bool has_stable_elements = false;  // Once an element is not zero, it never changes.
  bool has_no_null_element = false;  // And never will.
};

// The set of values that a node may have: an element of the lattice that constant propagation works on.
struct Type {
  static Type any(BasicType type);  // Of a narrow integer type, its range.
  static Type range(BasicType kind, int64_t low, int64_t high);
  static Type constant(BasicType kind, int64_t bits) { return range(kind, bits, bits); }
  static Type null();
  // Null, or an instance of the class or of a subtype. A null class is Object.
  static Type instance_of(Klass* klass);
  static Type exactly(Klass* klass);  // Never null.
  static Type of(const KnownObject& object);

  bool operator==(const Type&) const = default;
  bool is_reference() const { return kind == BasicType::reference; }
  bool is_null() const { return is_reference() && !may_be_object; }
  bool is_constant() const;
  bool is(int64_t number) const { return !is_reference() && low == number && high == number; }
  bool lies_in(int64_t lowest, int64_t highest) const { return low >= lowest && high <= highest; }
  bool implies(const Type& other) const;  // Whether this is a subset of it.
  Type non_null() const;
  std::string to_string() const;

  BasicType kind = BasicType::void_;  // A type of the operand stack, or void for a node with no value.
  bool may_be_null = false;
  bool may_be_object = false;
  bool is_exact = false;
  // The range of an integer or of an array's length. For a floating-point constant, both are its bits.
  int64_t low = 0;
  int64_t high = 0;
  Klass* klass = nullptr;
  const KnownObject* object = nullptr;
};

// The union: the smallest type that holds both.
Type meet(const Type& first, const Type& second);
// The intersection. It is empty only in dead code, and the result is then `second`.
Type join(const Type& first, const Type& second);

// How a branch or a check compares its two operands.
struct Test {
  // The test of checkcast: the left operand is null or an instance of the Klass whose address is the right one.
  static constexpr Test fits() { return {Condition::equal, false, true}; }

  bool operator==(const Test&) const = default;
  Test negated() const { return {opposite(condition), !if_unordered, is_type_test}; }
  std::string to_string() const;

  Condition condition = Condition::equal;
  bool if_unordered = false;  // The outcome when a floating operand is NaN.
  bool is_type_test = false;
};

// The outcome of the test, if the types of its operands decide it.
std::optional<bool> decide(Test test, const Type& left, const Type& right);
// What is known of the left operand once it has passed the test.
Type narrowed(const Type& left, Test test, const Type& right);

}  // namespace vm::opto
