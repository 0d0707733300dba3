#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trace/frame_values.hpp"

namespace vm {

// As much of an object as a trace shows. Reading it runs no Java code, and copes with one that is half constructed.
struct ObjectView {
  static constexpr size_t most_characters = 64;
  static constexpr size_t most_elements = 8;

  explicit ObjectView(Ref object, size_t characters = most_characters)
      : ObjectView(TypedValue::of(object), characters) {}
  explicit ObjectView(const TypedValue& object, size_t characters = most_characters);

  const Klass* klass;
  std::optional<size_t> length;      // Of an array or a String.
  std::optional<std::string> text;   // A String's first characters, in modified UTF-8.
  bool is_cut = false;               // There are more characters or elements.
  std::vector<TypedValue> elements;  // An array's first.
  std::optional<TypedValue> boxed;   // Of an Integer or its like.
  const Klass* mirrored = nullptr;   // Of a Class.
};

TypedValue element_of(Ref array, size_t index);

}  // namespace vm
