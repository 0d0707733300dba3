#pragma once

#include "object/method.hpp"
#include "runtime/thread.hpp"

namespace vm {

// One call from C++ into Java, for a caller that writes the arguments itself. java_calls.hpp has the usual ways.
class JavaCall {
 public:
  // Initialises the class of a static method, and finds room for the frame. Throws JavaException.
  JavaCall(Thread& thread, Method* method);

  // Nothing may reach a safepoint between the writing of these and run().
  Slot* arguments() const { return frame_; }
  // Leaves an exception pending, which saves the microseconds of a C++ throw.
  Slot run() const;

 private:
  Thread& thread_;
  Method* method_;
  Slot* frame_;
};

}  // namespace vm
