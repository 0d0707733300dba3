#pragma once

#include "base/part.hpp"
#include "runtime/vm_events.hpp"

namespace vm {

// What lets the JDK's tools find this process and ask it things.
class Attaching : public Part<Attaching> {
 public:
  explicit Attaching(VmEvents& events);

  // On the main thread, which is running, once the library has booted and the agents have started. Throws JavaException.
  void start();
};

}  // namespace vm
