#pragma once

#include "runtime/vm_events.hpp"

namespace vm {

// Completes the trace and ends the process, from a thread that is running in the VM.
[[noreturn]] void halt_vm(int status, const Topic<int>& cause = vm_events().exit_called);

}  // namespace vm
