#pragma once

#include "runtime/thread.hpp"

// In a JNI critical region, C code holds the address of an array. Its thread is safe like any other in native code, so
// the world can stop; only collections have to wait.
namespace vm {

// By the thread itself, running. It may let a collection pass first.
void enter_critical_region(Thread& thread);
void leave_critical_region(Thread& thread);

// Waiters poll, so that leaving a region costs one store.
struct CriticalRegions {
  // As Mutators::stop_to_collect().
  bool stop_the_world_outside(std::chrono::milliseconds patience, const std::function<void()>& collect);

  // While there are any, no new region begins, or overlapping ones could put a collection off for ever.
  std::atomic<int> waiting_collections = 0;
};

}  // namespace vm
