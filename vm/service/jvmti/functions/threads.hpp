#pragma once

#include <functional>
#include <vector>

#include "runtime/frames.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/thread_settings.hpp"

namespace vm::jvmti {

// A live thread whose frames stand still.
struct StillThread {
  StackView stack;
  ThreadSettings& settings;
  Thread* runner;  // Null if it is a virtual thread that is not mounted. Then the frames are a copy.
  bool is_current;
  bool is_suspended;
};

// Stops the world for `visit`, unless it is the current thread. Throws Error if it is not alive.
void with_still_thread(ThreadObject thread, const std::function<void(const StillThread&)>& visit);

jint state_of_thread(Handle thread_object);
std::vector<Handle> platform_threads();
Handle group_of_thread(Handle thread_object);

}  // namespace vm::jvmti
