#pragma once

#include "arch/x86_64/back_end/conventions.hpp"

namespace vm::opto {

// The body of Helper::copy_bytes.
void generate_short_copy(x86::Assembler& as);

}  // namespace vm::opto
