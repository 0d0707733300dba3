#pragma once

#include <span>

#include "runtime/builtin.hpp"

namespace vm {

// The natives that the VM supplies itself: because no library of the JDK does, because JNI would be too slow, or
// because their parameters differ by release. Each table lies beside its functions.
std::span<const Builtin> lang_builtins();
std::span<const Builtin> unsafe_access_builtins();
std::span<const Builtin> unsafe_builtins();
std::span<const Builtin> internal_builtins();
std::span<const Builtin> method_handle_builtins();
std::span<const Builtin> reflection_builtins();
std::span<const Builtin> stack_trace_builtins();
std::span<const Builtin> stack_walker_builtins();
std::span<const Builtin> continuation_builtins();
std::span<const Builtin> downcall_builtins();
std::span<const Builtin> upcall_builtins();

constexpr Builtin unsafe_native(const char* name, NativeInvoker invoker) {
  return {"jdk/internal/misc/Unsafe", name, nullptr, invoker};
}

inline void nothing_to_register() {}

// For the natives of codelet-cost.jar, which any loader may define; otherwise null.
NativeInvoker find_cost_native(const Method& method);

}  // namespace vm
