#pragma once

#include "runtime/continuations/continuation.hpp"

namespace vm {

// Copies the frames of the thread's innermost continuation into FrozenStacks, and may spoil those on its stacks. Throws
// OutOfMemoryError, and then has changed nothing.
void freeze_frames(Thread& thread, const void* resume_code, Waiter* waiter);

}  // namespace vm
