#pragma once

#include <cstdint>
#include <vector>

#include "opto/code/compiled_method.hpp"

namespace vm::opto {

// Runs on the compiler's thread. Installs the code, or records why the method is refused. Returns the method handle
// linkers that the code calls, which need code of their own.
std::vector<Method*> compile(uint32_t id, Method& method, const LoopEntry* loop_entry);

}  // namespace vm::opto
