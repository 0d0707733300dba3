#pragma once

#include <cstdint>

// The tests and the arithmetic of bytecode, and a few more that only generated code has.

namespace vm {

// Each is next to its opposite. The last two are unsigned.
enum class Condition : uint8_t { equal, not_equal, less, greater_equal, greater, less_equal, below, above_equal };

constexpr Condition opposite(Condition condition) { return static_cast<Condition>(static_cast<int>(condition) ^ 1); }

enum class Arithmetic : uint8_t { add, sub, mul, div, rem, and_, or_, xor_, shl, shr, ushr, min, max };

}  // namespace vm
