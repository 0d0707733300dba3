#pragma once

#include "base/part.hpp"
#include "runtime/vm_events.hpp"

namespace vm {

class HeapDumps : public Part<HeapDumps> {
 public:
  explicit HeapDumps(VmEvents& events);
};

}  // namespace vm
