#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/symbol.hpp"
#include "bytecode/basic_type.hpp"

namespace vm::verify {

struct Alternatives;

// What a local or a stack slot holds (JVMS 4.10.1.2), in one word. The slot after a long or double is `top`.
class VerificationType {
 public:
  enum class Kind : uint8_t {
    top,
    int_,
    float_,
    long_,
    double_,
    return_address,
    uninitialized_this,
    uninitialized,
    null,
    named,
    one_of,
  };

  constexpr VerificationType() : VerificationType(Kind::top) {}
  constexpr explicit VerificationType(Kind kind, uint32_t bci = 0)
      : bits_(uintptr_t{bci} << 8 | static_cast<uintptr_t>(kind) << 2 | immediate_tag) {}
  explicit VerificationType(Symbol class_or_array) : bits_(std::bit_cast<uintptr_t>(class_or_array)) {}
  explicit VerificationType(const Alternatives* alternatives)
      : bits_(std::bit_cast<uintptr_t>(alternatives) | one_of_tag) {}

  // Void gives `top`.
  static constexpr VerificationType primitive(BasicType type) {
    switch (type) {
      case BasicType::float_: return VerificationType(Kind::float_);
      case BasicType::long_: return VerificationType(Kind::long_);
      case BasicType::double_: return VerificationType(Kind::double_);
      case BasicType::void_: return {};
      default: return VerificationType(Kind::int_);
    }
  }

  Kind kind() const {
    if ((bits_ & immediate_tag) != 0) return static_cast<Kind>(bits_ >> 2 & 0x3f);
    return (bits_ & one_of_tag) != 0 ? Kind::one_of : Kind::named;
  }
  bool is(Kind wanted) const { return kind() == wanted; }
  bool is_top() const { return *this == VerificationType(); }
  bool is_wide() const { return *this == VerificationType(Kind::long_) || *this == VerificationType(Kind::double_); }
  bool is_uninitialized() const { return is(Kind::uninitialized) || is(Kind::uninitialized_this); }
  bool is_reference() const { return kind() >= Kind::uninitialized_this; }
  bool is_initialized_reference() const { return kind() >= Kind::null; }
  bool is_array() const;
  bool is_array_of_references() const;
  uint32_t slots() const { return is_wide() ? 2 : 1; }

  Symbol name() const { return std::bit_cast<Symbol>(bits_); }
  const Alternatives* alternatives() const { return std::bit_cast<const Alternatives*>(bits_ - one_of_tag); }
  // Of the `new` that made an uninitialized object, or the subroutine that a return address leaves.
  uint32_t bci() const { return static_cast<uint32_t>(bits_ >> 8); }

  // Whether `test` holds for each name of a type that is `named` or `one_of`.
  template <typename Test>
  bool all_names(Test test) const;

  std::string text() const;
  bool operator==(const VerificationType&) const = default;

 private:
  static constexpr uintptr_t immediate_tag = 1;
  static constexpr uintptr_t one_of_tag = 2;

  uintptr_t bits_;
};

inline constexpr VerificationType top_type;
inline constexpr VerificationType int_type(VerificationType::Kind::int_);
inline constexpr VerificationType null_type(VerificationType::Kind::null);

// The classes that meet in one slot where paths join. Keeping them all, in place of their common superclass, lets
// inference load a class only when an instruction depends on it. Either none is an array, or all hold references.
struct Alternatives {
  Symbol name;
  const Alternatives* rest;
};

template <typename Test>
bool VerificationType::all_names(Test test) const {
  if (is(Kind::named)) return test(name());
  for (const Alternatives* each = alternatives(); each != nullptr; each = each->rest) {
    if (!test(each->name)) return false;
  }
  return true;
}

}  // namespace vm::verify
