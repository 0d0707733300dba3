#pragma once

#include <memory>

namespace vm::debugger {

class Engine;

// What the user talks to. It is made in the process that the user started, which then forks: that one runs the
// program, and the copy, which has only one thread at first, is the debugger's own.
class Front {
 public:
  virtual ~Front() = default;

  // Whether SIGINT is the front's, so that the program must take no notice of it.
  virtual bool takes_interrupts() const = 0;
  // In the program's process, to close what only the front needs.
  virtual void leave_to_debugger() = 0;

  // In the debugger's process. It ends with Engine::quit().
  virtual void serve(Engine& engine) = 0;
  // On another thread, at any time: the program's process has been killed or has crashed. This one ends next.
  virtual void note_lost_run() = 0;
};

// Before the VM starts. Without it, the front is the prompt.
void choose_front(std::unique_ptr<Front> front);

}  // namespace vm::debugger
