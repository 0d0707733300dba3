#pragma once

#include <functional>

#include "object/sample_classes.hpp"
#include "runtime/runtime.hpp"

namespace vm::test {

// The parts up to the runtime layer, with no tier and no JDK. The thread that first asks for them is attached.
struct SmallRuntime : SampleClasses {
  static SmallRuntime& get();

  Heap heap;
  Runtime runtime{heap};
};

// Runs `body` on that many new threads of the VM, and `meanwhile` on this one, and waits for them all.
void on_threads(int count, const std::function<void()>& body, const std::function<void()>& meanwhile);

}  // namespace vm::test
