#pragma once

#include <vector>

#include "opto/compiled_method.hpp"

namespace vm::opto {

// On the compiler's thread, running. Installs the code, or notes why there is none. Returns the linkers that it calls.
std::vector<Method*> compile(Method& method, const LoopEntry* loop_entry);

}  // namespace vm::opto
