#pragma once

#include <unwind.h>

#include <cstdint>

namespace vm {

// Where a thread is, and what the interpreter's registers hold. Those two mean something only in generated code.
struct MachineState {
  static MachineState at_signal(const void* signal_context);
  static MachineState in_frame(_Unwind_Context* unwound);
  // Makes the thread go on there when its handler returns.
  static void resume_at(void* signal_context, const uint8_t* pc);

  const uint8_t* pc = nullptr;
  uintptr_t ip = 0;
  uintptr_t frame = 0;
  uintptr_t stack = 0;  // Only where there is compiled code.
};

}  // namespace vm
