#pragma once

#include "arch/x86_64/back_end/conventions.hpp"
#include "codegen/code_buffer.hpp"
#include "opto/graph/vector_program.hpp"

namespace vm::opto {

// AVX2's. Three more registers are scratch.
inline constexpr VectorUnit avx2_unit{.bytes = 32, .registers = 13, .streams = 8};

// As a call of C++ does, it finds its operands in the Java frame, changes any register, and leaves its result in rax.
void emit_vector_loop(x86::Assembler& as, CodeBuffer& buffer, const VectorLoopNode& loop);

}  // namespace vm::opto
