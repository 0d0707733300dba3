#pragma once

namespace vm {

class VmEvents;

// A virtual thread has a number, a gate and calls of its own, which the StepAccount of its carrier holds while it is
// mounted. Between those times they are its *strand*.
void follow_continuations(VmEvents& events);

}  // namespace vm
