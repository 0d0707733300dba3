#pragma once

#include <cstdint>
#include <vector>

#include "bytecode/basic_type.hpp"
#include "bytecode/operators.hpp"
#include "object/field.hpp"
#include "object/value.hpp"

namespace vm {

// A test that compiled code makes at a tripwire. Where it is false, the bytecode need not run as a single step.
// Whatever cannot be computed, such as a field of null, makes the whole test true.
struct Sieve {
  enum class Kind : uint8_t {
    // Values.
    constant,     // `bits`. A reference is null.
    object,       // What the weak root `cell` holds.
    mirror,       // Of `klass`.
    slot,         // Number `bits` of the frame.
    operand,      // `bits` slots down the operand stack.
    instance,     // Part 0, if it is an instance of `klass`.
    exact,        // Part 0, if `klass` is its very class.
    provided,     // Part 1, unless the test that is part 0 is true.
    field,        // Of part 0.
    length,       // Of the array that is part 0.
    element,      // Of that array, at part 1.
    conversion,   // Of part 0.
    arithmetic,   // `operation`, of two parts.
    noted_value,  // What is in `notepad`.

    // Tests.
    comparison,  // `condition`, of two parts.
    all,         // Of the parts, in their order.
    any,
    note,     // Writes part 0 to `notepad`, and is false.
    unknown,  // It cannot be computed.
  };

  bool operator==(const Sieve&) const = default;

  Kind kind = Kind::unknown;
  BasicType type = BasicType::void_;  // Of a value.
  std::vector<Sieve> parts = {};
  Slot bits = 0;
  const Ref* cell = nullptr;
  Klass* klass = nullptr;
  const Field* field = nullptr;
  Slot* notepad = nullptr;
  Arithmetic operation = Arithmetic::add;
  Condition condition = Condition::equal;
  bool if_unordered = false;  // The comparison's outcome for NaN.
};

}  // namespace vm
