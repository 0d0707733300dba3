#include "debug/values/simple_contents.hpp"

#include <algorithm>

#include "debug/values/peek.hpp"

namespace vm::debugger {
namespace {

// String and AbstractStringBuilder keep their characters in the same way.
std::optional<HeapText> characters_in(Peek owner) {
  const Peek array = owner["value"];
  if (!array) return {};
  const bool is_utf16 = owner.number("coder") != 0;
  return HeapText{Object::at(array.ref())->elements<uint8_t>(), array.length() / (is_utf16 ? 2 : 1), is_utf16};
}

constexpr std::string_view box_class_names[] = {"java/lang/Integer", "java/lang/Long",      "java/lang/Boolean",
                                                "java/lang/Double",  "java/lang/Character", "java/lang/Float",
                                                "java/lang/Short",   "java/lang/Byte"};

}  // namespace

char16_t HeapText::operator[](size_t index) const {
  return is_utf16 ? reinterpret_cast<const char16_t*>(bytes)[index] : bytes[index];
}

std::u16string HeapText::first(size_t most) const {
  std::u16string text(std::min(most, length), u'\0');
  for (size_t i = 0; i < text.size(); i++) text[i] = (*this)[i];
  return text;
}

bool HeapText::equals(std::u16string_view other) const {
  if (other.size() != length) return false;
  for (size_t i = 0; i < length; i++) {
    if ((*this)[i] != other[i]) return false;
  }
  return true;
}

std::optional<HeapText> string_characters(const TypedValue& value) {
  return characters_in(Peek(value).as("java/lang/String"));
}

std::optional<HeapText> builder_characters(const TypedValue& value) {
  const Peek builder = Peek(value).as("java/lang/AbstractStringBuilder");
  std::optional<HeapText> text = characters_in(builder);
  if (text) text->length = std::min(text->length, builder.count("count"));
  return text;
}

std::optional<HeapText> enum_constant_name(const TypedValue& value) {
  return characters_in(Peek(value).as("java/lang/Enum")["name"]);
}

std::optional<HeapText> any_characters(const TypedValue& value) {
  if (const auto text = string_characters(value)) return text;
  if (const auto text = builder_characters(value)) return text;
  return enum_constant_name(value);
}

TypedValue unboxed(const TypedValue& value) {
  const Peek box(value);
  if (!box || std::ranges::count(box_class_names, box.klass().name().view()) == 0) return value;
  return box.field("value").value;
}

std::optional<HeldValue> held_value(const TypedValue& holder) {
  const Peek object(holder);
  for (const char* name : {"java/util/concurrent/atomic/AtomicInteger", "java/util/concurrent/atomic/AtomicLong",
                           "java/util/concurrent/atomic/AtomicReference"}) {
    if (const Peek atomic = object.as(name)) return HeldValue{atomic.field("value").value};
  }
  if (const Peek flag = object.as("java/util/concurrent/atomic/AtomicBoolean"))
    return HeldValue{TypedValue{BasicType::boolean, flag.number("value") != 0}};
  if (const Peek adder = object.as("java/util/concurrent/atomic/LongAdder"))
    return HeldValue{TypedValue{BasicType::long_, to_slot(adder.striped_sum("base", "cells"))}};
  for (const char* name :
       {"java/util/Optional", "java/util/OptionalInt", "java/util/OptionalLong", "java/util/OptionalDouble"}) {
    const Peek optional = object.as(name);
    if (!optional) continue;
    const bool is_present = optional["value"] || optional.number("isPresent") != 0;
    return is_present ? HeldValue{optional.field("value").value} : HeldValue{};
  }
  return {};
}

}  // namespace vm::debugger
