#pragma once

#include <cstdint>
#include <new>

#include "interp/stubs.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"

// What generated code calls. Unless it says otherwise, each finds the frame in the thread's anchor,
// and leaves an exception pending rather than throw it.
namespace vm::slow_path {

void poll();
void prepare_method(Method* method);
void check_frame();
Slot call_native(Slot* frame, Method* method);
Slot call_native_observed(Slot* frame, Method* method);
Method* select(Klass* receiver, const Selector* selector);
// Returns the codelet to run.
uintptr_t resolve();
// Moves the anchor to the same label in a better stream.
void retranslate(bool is_hot);
// From a charge that has found an alarm near. Moves the anchor to the same place in the traced stream.
void begin_single_steps();
// From a charge whose AccessSite has counted down. The charge then runs again.
void reach_access();
// Before each bytecode of a traced stream. 0 if it has moved the anchor or left an exception, and the bytecode must not
// run here.
uint32_t single_step();
// From a stream that profiles. Each may move the anchor to compiled code.
void hot_method();
void hot_loop();
// Thaws the innermost continuation. Returns the code to go on with, at the anchor.
const void* resume_continuation(Slot* native_room);

void raise(Fault kind, uint32_t first, uint32_t second);
// Moves the anchor to the pending exception's handler, or to the return to C++ or to compiled code.
void unwind();

Slot new_instance(Klass* klass);
void register_finalizer();  // For the frame's receiver.
Slot new_array(Klass* klass, int32_t length);
Slot new_multi_array(Klass* klass, uint32_t dimensions, const Slot* lengths);
// Needs no anchor.
uint32_t is_subtype(const Klass* klass, const Klass* wanted);

void lock(Ref object, uint32_t flags);
// The same for a caller in C++, which generated code has called from just before `resume_code`.
void lock_for(Ref object, uint32_t flags, const void* resume_code);
void unlock(Ref object);
// For a frame that is left. Raises IllegalMonitorStateException unless it held its method's lock and no other.
void release_frame_locks();

// The boundary between generated code and C++.
template <typename Body>
auto guarded(Body body) noexcept -> decltype(body()) {
  const HandleScope scope;
  try {
    return body();
  } catch (const JavaException&) {
  } catch (const std::bad_alloc&) {
    raise_native_out_of_memory();
  }
  return decltype(body())();
}

}  // namespace vm::slow_path
