#pragma once

#include <functional>

#include "launch_plan.hpp"

namespace vm {

// Creates the VM through JNI, runs the program to its end, and returns the exit status. Once a process.
int launch(const LaunchPlan& plan);
// Returns what `work` returns, on a thread that is fit to boot the VM with that -Xss. Throws CommandError.
int run_on_main_thread(size_t stack_size, bool has_clock, const std::function<int()>& work);

}  // namespace vm
