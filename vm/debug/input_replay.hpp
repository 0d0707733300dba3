#pragma once

#include "object/method.hpp"

namespace vm {

// For VmEvents::native_bound. Has FileInputStream's natives keep what they get from standard input for the debugger,
// or in a run that goes back, give what was kept.
void replay_standard_input(const Method& method, NativeInvoker& invoker);

}  // namespace vm
