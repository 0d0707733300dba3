#pragma once

namespace vm {

// For all_threads_wait. Reports a deadlock and ends the run, unless something could still wake a thread or the program
// means to wait for ever.
void end_run_if_deadlocked(bool& wants_another_look);

}  // namespace vm
