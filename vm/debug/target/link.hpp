#pragma once

#include "base/os/open_file.hpp"

namespace vm::debugger {

// How a process that runs the program is joined to the debugger's. The *leader* is the one that the user started,
// and the *followers* replay it.
struct Link {
  OpenFile channel;
  OpenFile object_ids;
  bool ignores_interrupts = false;  // SIGINT is the front's.
};

}  // namespace vm::debugger
