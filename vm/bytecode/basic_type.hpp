#pragma once

#include <cstdint>

namespace vm {

// The primitives carry the numbers that `newarray` gives them.
enum class BasicType : uint8_t { boolean = 4, char_, float_, double_, byte, short_, int_, long_, reference, void_ };

// From the first character of a field descriptor, or V.
constexpr BasicType basic_type_of(char letter) {
  switch (letter) {
    case 'Z': return BasicType::boolean;
    case 'C': return BasicType::char_;
    case 'F': return BasicType::float_;
    case 'D': return BasicType::double_;
    case 'B': return BasicType::byte;
    case 'S': return BasicType::short_;
    case 'I': return BasicType::int_;
    case 'J': return BasicType::long_;
    case 'V': return BasicType::void_;
    default: return BasicType::reference;
  }
}

constexpr char descriptor_letter(BasicType type) { return "ZCFDBSIJLV"[static_cast<int>(type) - 4]; }

constexpr const char* java_name(BasicType type) {
  constexpr const char* names[] = {"boolean", "char", "float", "double", "byte",
                                   "short",   "int",  "long",  "object", "void"};
  return names[static_cast<int>(type) - 4];
}

// Bytes in a field or an array element.
constexpr uint32_t size_of(BasicType type) {
  constexpr uint8_t sizes[] = {1, 2, 4, 8, 1, 2, 4, 8, 4, 0};
  return sizes[static_cast<int>(type) - 4];
}

// Slots among the locals or on the operand stack.
constexpr uint32_t slots_of(BasicType type) {
  if (type == BasicType::void_) return 0;
  return size_of(type) == 8 ? 2 : 1;
}

constexpr bool is_floating(BasicType type) { return type == BasicType::float_ || type == BasicType::double_; }

// What a value of the type is on the operand stack.
constexpr BasicType stack_type_of(BasicType type) {
  return type != BasicType::void_ && size_of(type) < 4 ? BasicType::int_ : type;
}

}  // namespace vm
