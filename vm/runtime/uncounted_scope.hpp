#pragma once

#include "runtime/vm_events.hpp"

namespace vm {

// Brackets loading, linking or initialisation, whose Java code is no part of the cost of the method that set it off.
class UncountedScope {
 public:
  explicit UncountedScope(const Topic<bool&>& beginning = vm_events().vm_work_begins) {
    beginning.post(has_paused_count_);
  }
  UncountedScope(const UncountedScope&) = delete;
  UncountedScope& operator=(const UncountedScope&) = delete;
  ~UncountedScope() {
    if (has_paused_count_) vm_events().vm_work_ends.post();
  }

 private:
  bool has_paused_count_ = false;
};

}  // namespace vm
