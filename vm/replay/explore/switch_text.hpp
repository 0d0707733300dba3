#pragma once

#include <string>
#include <string_view>

// Where the current thread loses its turn, for the report. Each text is safe to print, and has lines that begin with
// "at" after its first.
namespace vm::explore {

// "is preempted before it writes Account.balance"
std::string preemption_text();
// "waits in Thread.join", for the verb "waits".
std::string stop_text(std::string_view verb);
// "\"main\"", or "#23" for a thread with no name, such as a virtual one.
std::string quoted_thread_name();

}  // namespace vm::explore
