#pragma once

#include <cstdint>
#include <unordered_map>

#include "object/object.hpp"
#include "replay/play/script.hpp"
#include "runtime/vm_events.hpp"

namespace vm::replay {

// Repeats what the program saw of the collector and of its stacks. The replay's own collector clears no reference, and
// this keeps alive each Reference and interned string until the recording says that it died.
class ReplayedHeap {
 public:
  ReplayedHeap(Script& script, VmEvents& events);

 private:
  using Roots = std::unordered_map<uint64_t, Ref*>;

  bool impose(const Event& event);
  void repeat_collection(Decoder fields);
  void check_allocation_failure();
  void check_stack_overflow();

  Script& script_;
  Roots references_;
  Roots strings_;
  uint64_t constructed_ = 0;
  bool has_doomed_allocation_ = false;
};

}  // namespace vm::replay
