#pragma once

namespace vm {

// Gives the calling thread a stack for signals, so that it can report a crash even when its own has run out.
void prepare_crash_stack();

}  // namespace vm
