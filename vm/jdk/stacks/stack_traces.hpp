#pragma once

#include <span>

#include "object/handle.hpp"
#include "object/method.hpp"
#include "runtime/backtrace.hpp"

namespace vm {

// A StackTraceElement[]. The caller keeps the methods' classes alive, by handles to their Class objects.
Handle new_stack_trace(std::span<const BacktraceEntry> entries);

// The method of a StackFrameInfo that a walk has filled.
Method* method_of_frame_info(Handle info);

}  // namespace vm
