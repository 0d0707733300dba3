#pragma once

#include <pthread.h>

#include <cstddef>

namespace vm {

// std::thread cannot choose its stack's size. Returns 0 or an errno. The thread is detached unless `joinable` takes it.
int start_native_thread(size_t stack_size, void* (*body)(void*), void* argument, pthread_t* joinable = nullptr);

}  // namespace vm
