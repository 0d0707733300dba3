#pragma once

#include <functional>
#include <string_view>

#include "object/known.hpp"
#include "object/object.hpp"

namespace vm {

// A String's `value` and `coder`. Equal strings have equal ones, since Latin-1 is used wherever it fits.
struct StringContent {
  static StringContent of(Ref string) {
    Object* value = Object::at(Object::at(string)->field<Ref>(known::string_value));
    return {{value->elements<char>(), static_cast<size_t>(value->length())},
            Object::at(string)->field<uint8_t>(known::string_coder) != 0};
  }
  size_t hash() const { return std::hash<std::string_view>{}(bytes); }
  bool operator==(const StringContent&) const = default;

  std::string_view bytes;
  bool is_utf16;
};

}  // namespace vm
