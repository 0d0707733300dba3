#pragma once

namespace vm {

// Makes a fault or an abort flush the trace and print a report before it ends the process. A signal that the embedding
// program handles already is left to it.
void install_crash_handler();

// Aborts with a report that gives native code's message as the cause, and does not blame the VM.
[[noreturn]] void abort_for_native_code(const char* message);

}  // namespace vm
