#pragma once

#include "runtime/vm_events.hpp"

namespace vm::jvmti {

// Turns the VM's events into those of JVMTI, but for the ones that concern frames.
void listen_for_agents(VmEvents& events);

}  // namespace vm::jvmti
