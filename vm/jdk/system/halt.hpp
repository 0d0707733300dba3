#pragma once

namespace vm {

// Completes the trace and ends the process, from a thread that is running in the VM.
[[noreturn]] void halt_vm(int status);

}  // namespace vm
