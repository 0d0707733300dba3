#pragma once

#include <asmjit/x86.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "arch/macro_assembler.hpp"

// Between the MacroAssembler's operands and x86's. The floating registers count up from float_tos, which is xmm0.
namespace vm {

inline constexpr auto integer_registers = [] {
  using namespace asmjit::x86::regs;  // NOLINT(google-build-using-namespace)
  return std::array{rsp, rbx, rbp, r15, r12, rax, rsi, rdi, r8, r9, r10, r11, r13, r14, rcx, rdx};
}();
static_assert(integer_registers.size() == static_cast<size_t>(Reg::float_tos));

constexpr uint32_t id_of(Reg reg) {
  const auto index = static_cast<uint32_t>(reg);
  return reg < Reg::float_tos ? integer_registers[index].id() : index - static_cast<uint32_t>(Reg::float_tos);
}

constexpr Reg reg_of(const asmjit::x86::Gp& reg) {
  return static_cast<Reg>(std::ranges::find(integer_registers, reg.id(), &asmjit::x86::Gpq::id) -
                          integer_registers.begin());
}

constexpr Reg reg_of(const asmjit::x86::Xmm& reg) {
  return static_cast<Reg>(static_cast<uint32_t>(Reg::float_tos) + reg.id());
}

inline asmjit::x86::Mem memory(Address address, uint32_t size) {
  namespace x86 = asmjit::x86;
  const x86::Gpq base = x86::gpq(id_of(address.base));
  const x86::Gpq index = x86::gpq(id_of(address.index));
  if (address.index == Reg::none) return x86::ptr(base, address.offset, size);
  if (address.base == Reg::none) return x86::ptr(address.offset, index, address.shift, size);
  return x86::ptr(base, index, address.shift, address.offset, size);
}

inline asmjit::Label native(Label label) { return asmjit::Label(label.id); }
inline Label label_of(const asmjit::Label& label) { return {label.id()}; }

}  // namespace vm
