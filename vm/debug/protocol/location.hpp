#pragma once

#include <cstdint>
#include <string>

#include "debug/protocol/position.hpp"

namespace vm::debugger {

// Where a value is kept.
struct Location {
  enum class Kind : uint8_t { field, static_field, element, local, operand };

  bool operator==(const Location&) const = default;
  bool is_in_heap() const { return kind < Kind::local; }

  Kind kind = Kind::field;
  BasicType type = BasicType::void_;
  int32_t index = 0;  // Of the element, or of the slot in the frame.

  uint64_t birth = 0;  // Of the object. A static is in its Class object.
  uint64_t offset = 0;
  std::string field = {};  // Or the local's name.

  FrameAddress frame = {};
  MethodName method = {};
};

}  // namespace vm::debugger
