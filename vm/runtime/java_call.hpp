#pragma once

#include "base/os/float_mode.hpp"
#include "object/method.hpp"
#include "runtime/thread.hpp"

namespace vm {

// While it lasts, the thread runs Java code that C++ has called.
class JavaEntry {
 public:
  explicit JavaEntry(Thread& thread);
  JavaEntry(const JavaEntry&) = delete;
  JavaEntry& operator=(const JavaEntry&) = delete;
  ~JavaEntry() {
    thread_.entry_record = record_.previous;
    thread_.anchor = record_.anchor;
    thread_.countdown += uncharged_;
  }

 private:
  const JavaFloatScope float_scope_;
  Thread& thread_;
  int64_t uncharged_ = 0;
  const EntryRecord record_;
};

// One call from C++ into Java, for a caller that writes the arguments itself. java_calls.hpp has the usual ways.
class JavaCall {
 public:
  // Initialises the class of a static method, and finds room for the frame. Throws JavaException.
  JavaCall(Thread& thread, Method* method);

  // The first slot of the Java stack that the thread's next call takes. It is for the result, as in a caller's frame.
  static Slot* base_of_next(const Thread& thread);
  // Throws StackOverflowError.
  static void check_room(const Slot* base);
  // Writes its links.
  static Slot* frame_above(Slot* base);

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
