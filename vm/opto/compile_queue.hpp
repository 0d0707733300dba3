#pragma once

#include "opto/compiled_method.hpp"

namespace vm::opto {

// Asks the compiler's thread for code, unless it exists or has been refused. Each further request moves it up the
// queue. If it waits for the code, it may reach a safepoint.
void request_compilation(Method& method, const LoopEntry* loop_entry);
bool waits_for_code();

}  // namespace vm::opto
