#include "base/os/native_thread.hpp"

#include "base/memory/memory.hpp"
#include "base/os/float_mode.hpp"

namespace vm {

int start_native_thread(size_t stack_size, void* (*body)(void*), void* argument, pthread_t* joinable) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, align_up(stack_size, page_size()));
  if (joinable == nullptr) pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  const JavaFloatScope inherited_mode;
  pthread_t detached{};
  const int error = pthread_create(joinable != nullptr ? joinable : &detached, &attributes, body, argument);
  pthread_attr_destroy(&attributes);
  return error;
}

}  // namespace vm
