#pragma once

#include "base/os/open_file.hpp"
#include "base/part.hpp"
#include "runtime/vm_events.hpp"

namespace vm::explore {

// Gives every trial the same standard input, as a file in which each has its own position. A pipe may never end, so it
// is read only once a trial asks for input. A terminal counts as empty.
class StandardInput : public Part<StandardInput> {
 public:
  explicit StandardInput(VmEvents& events);

  // Before the process is first copied. Throws std::runtime_error, with the cause.
  void replace();
  // Before a trial uses it.
  void fill();

 private:
  OpenFile pipe_;  // Until this process has seen its end.
  OpenFile copy_;
};

}  // namespace vm::explore
