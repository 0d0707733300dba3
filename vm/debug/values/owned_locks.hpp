#pragma once

#include <vector>

#include "debug/values/stopped_run.hpp"

namespace vm::debugger {

// A lock of java.util.concurrent.
struct OwnableLock {
  Ref synchronizer;  // What a thread parks on.
  Ref lock;          // The ReentrantLock or ReentrantReadWriteLock around it if one was found, or else the same.
  Ref owner;         // A java.lang.Thread, or null.
};

// No thread lists such locks, and a walk of the whole heap is too slow for every stop. So this searches a bounded
// number of objects, nearest first, from what threads are parked on, from their frames and from the application's
// statics.
std::vector<OwnableLock> find_ownable_locks(const StoppedRun& run);

}  // namespace vm::debugger
