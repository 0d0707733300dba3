#pragma once

#include "object/value.hpp"
#include "opto/back_end.hpp"

namespace vm::opto {

// C++ that compiled code calls, with the frame anchored and the arguments in the Java frame. It leaves an exception
// pending rather than throw it.
struct RuntimeCall {
  const char* name;
  Slot (*function)(const Slot* arguments);
  bool is_leaf = false;  // It needs no anchor, since it neither throws nor reaches a safepoint.
};

namespace runtime {

extern const RuntimeCall poll;
extern const RuntimeCall raise;          // Fault, and its two values, with an object in place of its class.
extern const RuntimeCall initialize;     // Klass
extern const RuntimeCall may_use_class;  // Klass. Whether it is initialised, or this thread is initialising it.
extern const RuntimeCall enter_gate;
extern const RuntimeCall leave_gate;
extern const RuntimeCall chosen_step;
extern const RuntimeCall probe;            // ProbeKind, ProbedPlace, a ProbeNode's operands
extern const RuntimeCall probe_for_tasks;  // ProbeKind, task
extern const RuntimeCall new_instance;     // Klass
extern const RuntimeCall new_array;        // Klass, length
extern const RuntimeCall new_multi_array;  // Klass, dimensions, lengths
extern const RuntimeCall lock;             // object, a LockEntry's flags
extern const RuntimeCall wake_successor;   // An object that was just unlocked. It reaches no safepoint.
extern const RuntimeCall float_remainder;
extern const RuntimeCall double_remainder;

// With the frame of a method that is being entered. True if the method may go on in the reserved stack.
bool poll_at_entry();
// The same, if an alarm of the clock or the end of the stack is near. Moves the anchor to the traced stream.
void enter_interpreter();

// deoptimization.cpp. These leave the frame. The first Java slot holds any result of the call that it was in.
ResumePoint take_trap();
ResumePoint unwind();

}  // namespace runtime

}  // namespace vm::opto
