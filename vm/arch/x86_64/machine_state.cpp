#include "arch/machine_state.hpp"

#include <ucontext.h>

#include <bit>

namespace vm {

MachineState MachineState::at_signal(const void* signal_context) {
  const greg_t* registers = static_cast<const ucontext_t*>(signal_context)->uc_mcontext.gregs;
  return {std::bit_cast<const uint8_t*>(registers[REG_RIP]), static_cast<uintptr_t>(registers[REG_RBX]),
          static_cast<uintptr_t>(registers[REG_RBP]), static_cast<uintptr_t>(registers[REG_RSP])};
}

void MachineState::resume_at(void* signal_context, const uint8_t* pc) {
  static_cast<ucontext_t*>(signal_context)->uc_mcontext.gregs[REG_RIP] = std::bit_cast<greg_t>(pc);
}

MachineState MachineState::in_frame(_Unwind_Context* unwound) {
  constexpr int dwarf_rbx = 3;
  constexpr int dwarf_rbp = 6;
  return {std::bit_cast<const uint8_t*>(_Unwind_GetIP(unwound)), _Unwind_GetGR(unwound, dwarf_rbx),
          _Unwind_GetGR(unwound, dwarf_rbp), _Unwind_GetCFA(unwound)};
}

}  // namespace vm
