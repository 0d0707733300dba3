#pragma once

#include "object/method.hpp"

namespace vm {

// Calls a native method of FileInputStream. On standard input it keeps the result for the debugger, or in a run that
// goes back, gives the result that was kept.
Slot invoke_with_replay(NativeInvoker invoke, Slot* slots, Method* method);

}  // namespace vm
