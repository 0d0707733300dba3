#pragma once

#include <optional>

#include "debug/engine/past.hpp"

namespace vm::debugger {

// The last thing that a quest finds before `end`, and from the tick `floor` on. The objects of its watches have been
// allocated by `end`, and that counts as the first write. Throws as Past does.
std::optional<Finding> last_before(Past& past, Quest quest, Moment end, uint64_t floor = 1);
// Of the bytecode that allocates the object. Nothing if it is older than all bytecodes.
std::optional<Moment> allocation_of(Past& past, uint64_t object);

}  // namespace vm::debugger
