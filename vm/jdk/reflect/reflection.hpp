#pragma once

#include <span>

#include "object/klass.hpp"
#include "runtime/backtrace.hpp"
#include "runtime/boxing.hpp"
#include "runtime/builtin.hpp"

// What the rest of the JDK layer needs of reflection. Boxing is in runtime/boxing.hpp.
namespace vm {

// A new java.lang.reflect.Method or Constructor, or a new Field. These load the types that the member names.
Handle reflected_method(Method* method);
Handle reflected_field(Field* field);
// The other way. Neither links nor initialises.
Method* method_of_reflected(Handle method_or_constructor);
Field* field_of_reflected(Handle field);

// A StackTraceElement[]. The caller keeps the methods' classes alive, by handles to their Class objects.
Handle new_stack_trace(std::span<const BacktraceEntry> entries);

// The natives of MethodHandleNatives, and the polymorphic ones of MethodHandle, which refuse a reflective call.
std::span<const Builtin> method_handle_builtins();
// Natives of reflection that programs call often, without the cost of JNI.
std::span<const Builtin> reflection_builtins();
// Natives whose parameters differ by release.
std::span<const Builtin> stack_trace_builtins();
std::span<const Builtin> stack_walker_builtins();

// The method of a StackFrameInfo that a walk has filled.
Method* method_of_frame_info(Handle info);

}  // namespace vm
