#pragma once

#include <cstddef>

namespace vm {

// Sets address space aside for when `new` finds none. The first part lets the VM carry on after a program has taken all
// there is. The second goes with the first std::bad_alloc, so that the error can be made and handled. The third, of
// `collector_bytes`, is for a collection. A later call replaces what has been used, if there is room again.
void keep_memory_reserves(size_t collector_bytes);

// A collection cannot stop half way, so meanwhile `new` does not throw on this thread: it draws on the reserves, and
// then ends the process with a message.
class UnfailingAllocation {
 public:
  UnfailingAllocation();
  UnfailingAllocation(const UnfailingAllocation&) = delete;
  UnfailingAllocation& operator=(const UnfailingAllocation&) = delete;
  ~UnfailingAllocation();

 private:
  bool was_unfailing_;
};

}  // namespace vm
