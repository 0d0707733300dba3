#pragma once

#include <bit>
#include <cstdint>

#include "bytecode/basic_type.hpp"
#include "object/klass.hpp"

namespace vm::opto {

// An alias class: a part of the heap that overlaps no other. Each field is one, and so are the elements of each type of
// array. `any` is the whole heap. `io` is none of it, and names the I/O state.
enum class Alias : uintptr_t { any, io };

inline Alias alias_of(const Field& field) { return std::bit_cast<Alias>(&field); }
inline Alias alias_of_elements(BasicType type) { return static_cast<Alias>(type); }

// The bytecodes for bytes serve booleans too.
inline BasicType element_type_in(const Klass& array_class) {
  const BasicType type = array_class.component_class()->value_type();
  return type == BasicType::boolean ? BasicType::byte : type;
}

// Null if the class is not a field's.
inline const Field* field_of(Alias alias) {
  return alias > alias_of_elements(BasicType::void_) ? std::bit_cast<const Field*>(alias) : nullptr;
}

// Void if the class is not that of an array's elements.
inline BasicType element_type_of(Alias alias) {
  return alias > Alias::io && field_of(alias) == nullptr ? static_cast<BasicType>(alias) : BasicType::void_;
}

}  // namespace vm::opto
