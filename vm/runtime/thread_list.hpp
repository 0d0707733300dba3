#pragma once

#include <mutex>
#include <vector>

#include "base/immortal.hpp"
#include "runtime/thread.hpp"

namespace vm {

// Every Thread. Private to the runtime layer.
struct ThreadList {
  static ThreadList& get() { return immortal<ThreadList>(); }

  std::recursive_mutex mutex;
  std::vector<Thread*> threads;
  uint32_t created = 0;
  bool is_stopping = false;  // A safepoint has begun, so a new thread starts with its poll armed.
};

}  // namespace vm
