#pragma once

#include "jdk/system/out_of_memory_actions.hpp"
#include "runtime/vm_events.hpp"

namespace vm {

// -XX:+HeapDumpOnOutOfMemoryError
class HeapDumps final : public OutOfMemoryDumper {
 public:
  explicit HeapDumps(VmEvents& /*events*/) {}

  void dump(const char* message, FILE* output) override;
};

}  // namespace vm
