#pragma once

#include <functional>
#include <string>
#include <vector>

namespace vm::debugger::dap {

// Takes the words of `vm debug`, and gives its exit status. Throws std::runtime_error.
using DebugCommand = std::function<int(const std::vector<std::string>& words)>;

// Speaks the Debug Adapter Protocol on standard input and output. At `launch` this process becomes the program's, and
// the debugger's process takes the protocol over. Returns the exit status.
int serve_editor(const DebugCommand& debug);

}  // namespace vm::debugger::dap
