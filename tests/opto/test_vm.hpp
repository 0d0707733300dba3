#pragma once

#include <jni.h>

#include <functional>
#include <string>

#include "opto/parse/parse.hpp"
#include "runtime/thread.hpp"

namespace vm::opto {

// While one lives, the thread is running in a VM of this process, and has a HandleScope. That VM profiles methods but
// compiles none, so a call always shows what the interpreter does.
class InTestVm {
 public:
  InTestVm() { Thread::current().become_running(); }
  InTestVm(const InTestVm&) = delete;
  InTestVm& operator=(const InTestVm&) = delete;
  ~InTestVm() {
    if (!was_running_) Thread::current().become_safe();
  }

  // Makes JNI calls that give a class, and requires that they succeed.
  Klass* find_class(const std::function<jclass(JNIEnv*)>& find) const;

 private:
  static JNIEnv* environment();

  JNIEnv* env_ = environment();
  bool was_running_ = Thread::current().is_running();
  HandleScope scope_;
};

// Later graphs of the method do not make that bet again.
void note_trap(Method& method, uint32_t bci, TrapReason reason);

// A method's graph, as the compiler's own pipeline makes it. The graph checker runs after parsing and after each pass.
struct OptimizedGraph {
  using AfterPass = std::function<void(const Graph& graph, std::string_view pass)>;

  // Throws Refusal.
  OptimizedGraph(const ParseRequest& request, const AfterPass& after_pass);

  Graph graph;
  ValueNumbering values{graph};
  Assumptions assumptions;
};

}  // namespace vm::opto
