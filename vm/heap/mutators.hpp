#pragma once

#include <chrono>
#include <functional>

#include "heap/allocation_buffer.hpp"

namespace vm {

// The threads that use the heap, as the collector sees them. The runtime layer implements it.
class Mutators {
 public:
  // Runs `collect` on this thread at a safepoint at which no thread is in a JNI critical region, so that objects may
  // move. The world runs until then. False if no such moment came in time, or this thread is in such a region.
  virtual bool stop_to_collect(std::chrono::milliseconds patience, const std::function<void()>& collect) = 0;
  virtual void for_each_allocation_buffer(const std::function<void(AllocationBuffer&)>& visit) = 0;
  // The clock that their program sees, by which collections are timed.
  virtual std::chrono::steady_clock::time_point now() { return std::chrono::steady_clock::now(); }

 protected:
  ~Mutators() = default;
};

}  // namespace vm
