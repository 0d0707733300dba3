#pragma once

#include <string>
#include <string_view>

#include "object/handle.hpp"
#include "object/known.hpp"

namespace vm {

// Thrown in C++ while the thread has a pending exception. Caught at the boundary with generated code and JNI.
// Whoever catches it and goes on must call take_pending_exception().
struct JavaException {};

// Constructs a Throwable. `message` is modified UTF-8; an empty one is null.
Handle new_exception(Klass* klass, std::string_view message = {}, Handle cause = {});

[[noreturn]] void throw_exception(Handle exception);
[[noreturn]] void throw_new(Klass* klass, std::string_view message = {}, Handle cause = {});
// These two run no Java code, and work when the stack or the heap is full.
[[noreturn]] void throw_stack_overflow();
[[noreturn]] void throw_out_of_memory(std::string_view message = "Java heap space");
// Leaves the error for a std::bad_alloc pending.
void raise_native_out_of_memory() noexcept;

Handle take_pending_exception();

inline Handle require_non_null(Handle object) {
  if (!object) throw_new(known::NullPointerException);
  return object;
}

// Initialises the exceptions that the VM raises and sets aside an OutOfMemoryError. Part of the boot.
void prepare_exceptions();

// The class, message, frames and causes, without running Java code: for a boot that fails.
std::string describe_exception(Handle exception);

}  // namespace vm
