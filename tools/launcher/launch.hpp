#pragma once

#include "launch_plan.hpp"

namespace vm {

// Creates the VM through JNI, runs the program to its end, and returns the exit status. Once a process.
int launch(const LaunchPlan& plan);

}  // namespace vm
