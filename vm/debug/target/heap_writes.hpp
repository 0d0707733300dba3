#pragma once

#include <optional>

#include "debug/target/sight.hpp"

// The bytecodes that write a field or an element: the stores, and the calls of the natives that do so inside the VM.
namespace vm::debugger {

struct HeapWriter {
  enum class Kind {
    field,
    element,
    arraycopy,
    unsafe_put,
    unsafe_swap,  // It may fail.
    other,        // Only a change of the value shows that it has written there.
  };

  Kind kind;
  uint32_t object_depth;  // As for Sight::operand(), or 0 for a static. An index or an offset lies just above.
};

// Nothing if that instruction never writes such a location.
std::optional<HeapWriter> writer_of(const Location& location, const Method& method, Instruction instruction);
// Before it runs, and if it is given the location's object: whether it writes the location unless it throws. Nothing if
// only the value will tell.
std::optional<bool> aims_at(const Location& location, HeapWriter writer, const Sight& sight);

// Whether it is a call of one of jdk.internal.misc.Unsafe's natives that takes an object and an offset, and whose
// name begins so.
bool calls_unsafe(const Method& method, Instruction instruction, std::string_view start);
bool calls(const Method& method, Instruction instruction, std::string_view holder, std::string_view name);

}  // namespace vm::debugger
