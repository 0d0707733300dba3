#pragma once

#include "service/jvmti/environment.hpp"

namespace vm::jvmti {

// During the boot, once there is a heap.
void prepare_tags();
// The environment has been disposed of, or has given up its capability. The thread is running.
void forget_tags(Environment& environment);

}  // namespace vm::jvmti
