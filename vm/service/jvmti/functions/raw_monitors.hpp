#pragma once

#include "runtime/thread.hpp"

namespace vm::jvmti {

// Wakes the thread if it is in RawMonitorWait.
void interrupt_raw_wait(const Thread& thread);

}  // namespace vm::jvmti
