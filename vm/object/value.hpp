#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "object/handle.hpp"

namespace vm {

// A local or an operand. A value of 32 bits is zero-extended; a long or a double fills the first of its two slots.
using Slot = uint64_t;

template <typename T>
Slot to_slot(T value) {
  if constexpr (std::is_same_v<T, Handle>) {
    return static_cast<uint32_t>(value.ref());
  } else if constexpr (sizeof(T) == 8) {
    return std::bit_cast<Slot>(value);
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<uint32_t>(value);
  } else {
    return static_cast<uint32_t>(static_cast<int32_t>(value));
  }
}

template <typename T>
T from_slot(Slot slot) {
  if constexpr (std::is_same_v<T, Handle>) {
    return Handle(static_cast<Ref>(slot));
  } else if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(slot);
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(static_cast<uint32_t>(slot));
  } else {
    return static_cast<T>(static_cast<uint32_t>(slot));
  }
}

// An argument or the result of a call into Java. The callee's descriptor says which half counts.
class Value {
 public:
  Value() = default;
  Value(Handle handle) : handle_(handle) {}  // NOLINT(google-explicit-constructor)
  template <typename T>
  requires std::is_arithmetic_v<T> Value(T number) : bits_(to_slot(number)) {}  // NOLINT(google-explicit-constructor)

  Handle handle() const { return handle_; }
  Slot bits() const { return bits_; }
  template <typename T>
  T as() const {
    return from_slot<T>(bits_);
  }

 private:
  Handle handle_;
  Slot bits_ = 0;
};

}  // namespace vm
