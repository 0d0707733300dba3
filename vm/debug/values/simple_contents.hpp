#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "trace/frame_values.hpp"

// What the library's objects hold, where that is one text or one value. Each function takes any value.
namespace vm::debugger {

// The characters of a string, read in place.
struct HeapText {
  char16_t operator[](size_t index) const;
  std::u16string first(size_t most) const;
  bool equals(std::u16string_view other) const;

  const uint8_t* bytes;
  size_t length;
  bool is_utf16;
};

std::optional<HeapText> string_characters(const TypedValue& value);
// Of a StringBuilder or a StringBuffer.
std::optional<HeapText> builder_characters(const TypedValue& value);
std::optional<HeapText> enum_constant_name(const TypedValue& value);
// Whichever of those three it has.
std::optional<HeapText> any_characters(const TypedValue& value);

// The primitive in an Integer or its like. Any other value comes back as it is.
TypedValue unboxed(const TypedValue& value);

// What an atomic or an Optional holds.
struct HeldValue {
  std::optional<TypedValue> value;  // Nothing in an empty Optional.
};
std::optional<HeldValue> held_value(const TypedValue& holder);

}  // namespace vm::debugger
