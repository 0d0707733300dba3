#pragma once

#include <cstdint>

#include "arch/macro_assembler.hpp"

// Allocation by bumping the top of the thread's buffer, which is zeroed already.
namespace vm::protocol {

struct Allocation {
  Source klass;   // A constant, or a word in memory.
  Reg result;     // The new object's reference. No operand is in it or in `scratch`.
  Reg scratch;    // Changed.
  Label no_room;  // Reached with the buffer and the operands as they were.
};

// `size` is in bytes: a constant, or a word in memory.
void allocate_instance(MacroAssembler& masm, const Allocation& allocation, Source size);
// `element_shift` is a constant, or a word in memory. A negative length counts as unsigned, so there is no room for it.
void allocate_array(MacroAssembler& masm, const Allocation& allocation, Reg length, Source element_shift);
void allocate_array_of_known_size(MacroAssembler& masm, const Allocation& allocation, int32_t length, int32_t size);

// As Klass::array_size does.
void compute_array_size(MacroAssembler& masm, Reg size, Reg length, Source element_shift);
// Adds an object of `size` bytes to the thread's AllocationCounts.
void count_allocation(MacroAssembler& masm, Source size, Reg scratch);

}  // namespace vm::protocol
