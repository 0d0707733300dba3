#pragma once

namespace vm {

// Makes a broken pipe an error of the write, and SIGQUIT a thread dump.
void prepare_signals();
// For a thread whose mask somebody else chose.
void unblock_vm_signals();
// Signals that came earlier are delivered now.
void start_signal_thread();
// It attaches at the first signal.
bool has_unattached_signal_thread();
// A tool's request enters the VM as this signal, which the system never delivers. A recording then holds it.
inline constexpr int tool_request_signal = 0;
// On an attached thread: does what that signal asks for. False if that has failed.
bool dispatch_signal(int number);

}  // namespace vm
