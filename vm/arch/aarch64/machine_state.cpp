#include "arch/machine_state.hpp"

#include <ucontext.h>

#include <bit>

namespace vm {
namespace {

// DWARF numbers them as the processor does.
constexpr int stream_register = 19;
constexpr int frame_register = 20;

}  // namespace

MachineState MachineState::at_signal(const void* signal_context) {
  const mcontext_t& machine = static_cast<const ucontext_t*>(signal_context)->uc_mcontext;
  return {std::bit_cast<const uint8_t*>(machine.pc), machine.regs[stream_register], machine.regs[frame_register]};
}

void MachineState::resume_at(void* signal_context, const uint8_t* pc) {
  static_cast<ucontext_t*>(signal_context)->uc_mcontext.pc = std::bit_cast<uintptr_t>(pc);
}

MachineState MachineState::in_frame(_Unwind_Context* unwound) {
  return {std::bit_cast<const uint8_t*>(_Unwind_GetIP(unwound)), _Unwind_GetGR(unwound, stream_register),
          _Unwind_GetGR(unwound, frame_register)};
}

}  // namespace vm
