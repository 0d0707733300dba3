#pragma once

#include <functional>
#include <vector>

#include "service/jvmti/call.hpp"

namespace vm::jvmti {

// Calls `visit` where the thread's frames stand still: with the world stopped, unless it is the current one. Throws
// Error if it is not alive.
void with_still_thread(ThreadObject thread, const std::function<void(Thread&)>& visit);

// Null unless it is alive. Only while the world is stopped, or for the current thread.
Thread* live_thread_of(Handle thread_object);

jint state_of_thread(Handle thread_object);
std::vector<Handle> platform_threads();
Handle group_of_thread(Handle thread_object);

}  // namespace vm::jvmti
