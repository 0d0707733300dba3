#pragma once

namespace vm {

// Completes the trace and ends the process, from a thread that is running in the VM.
[[noreturn]] void halt_vm(int status);
// What an embedder wants called first.
void set_exit_hook(void (*hook)(int status));

}  // namespace vm
