#pragma once

namespace vm {

// Makes the VM that options() describes, and boots the class library with the calling thread as "main", which is left
// safe. Throws std::runtime_error with a message for the user, or std::bad_alloc. False if the library failed, which
// has been reported.
bool boot_vm();

// Completes the trace and ends the process, from a thread that is running in the VM.
[[noreturn]] void halt_vm(int status);
// What an embedder wants called first.
void set_exit_hook(void (*hook)(int status));

}  // namespace vm
