#pragma once

#include <optional>

#include "debug/engine/past.hpp"

namespace vm::debugger {

// The last thing that a quest finds before `end`, and from the tick `floor` on. The objects of its watches have been
// allocated by `end`, and that counts as the first write. Throws as Past does.
std::optional<Finding> last_before(Past& past, Quest quest, Moment end, uint64_t floor = 1);
// Of the bytecode that the frame had begun last before `end`.
Moment last_bytecode_of(Past& past, FrameAddress frame, Moment end);
// Of the bytecode that allocates the object. Nothing if its thread was in no method.
std::optional<Moment> allocation_of(Past& past, uint64_t object);

}  // namespace vm::debugger
