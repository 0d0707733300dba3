#pragma once

#include "object/handle.hpp"

namespace vm {

// DiagnosticCommandImpl.executeDiagnosticCommand. It is a builtin, so that a replay runs a command's Java code again.
Handle execute_bean_command(Handle bean, Handle line);

}  // namespace vm
