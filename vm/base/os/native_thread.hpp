#pragma once

#include <pthread.h>

#include <cstddef>

namespace vm {

// std::thread cannot choose its stack's size. Returns 0 or an errno. The thread is detached unless `joinable` takes it.
int start_native_thread(size_t stack_size, void* (*body)(void*), void* argument, pthread_t* joinable = nullptr);

// For a thread that runs Java code with that -Xss, and needs `reserve` bytes besides. With `is_deep` it gets so much
// that its Java stack overflows first in any tier, as far as the system's limits allow.
int start_java_native_thread(size_t stack_size, size_t reserve, bool is_deep, void* (*body)(void*), void* argument,
                             pthread_t* joinable = nullptr);

}  // namespace vm
