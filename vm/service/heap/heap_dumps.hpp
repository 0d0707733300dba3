#pragma once

#include "jdk/system/out_of_memory_actions.hpp"

namespace vm {

// -XX:+HeapDumpOnOutOfMemoryError
class HeapDumps final : public OutOfMemoryDumper {
 public:
  void dump(const char* message, FILE* output) override;
};

}  // namespace vm
