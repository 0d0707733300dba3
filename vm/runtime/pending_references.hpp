#pragma once

#include "heap/heap.hpp"
#include "runtime/event.hpp"

namespace vm {

// Blocks until has_pending_references(). For the library's Reference Handler.
void wait_for_pending_references();

// Wakes that thread after a collection that has cleared references.
struct PendingReferences final : RootSource {
  void after_collection() override {
    if (has_pending_references()) arrived.signal();
  }

  Event arrived;
};

}  // namespace vm
