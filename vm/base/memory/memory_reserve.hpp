#pragma once

#include <cstddef>

namespace vm {

// Sets address space aside for when `new` finds none. The first part lets the VM carry on after a program has taken all
// there is. The second goes with the first std::bad_alloc, so that the error can be made and handled. The third, of
// `collector_bytes`, is for work that cannot fail. A later call replaces what has been used, if there is room again.
void keep_memory_reserves(size_t collector_bytes);

// For work that cannot stop half way, or has no caller to take an exception. Meanwhile neither `new` nor allocate_low
// throws on this thread: they draw on their reserves, and then end the process with a message. No Java code may run.
class UnfailingAllocation {
 public:
  // `work` completes "native memory ran out ...".
  explicit UnfailingAllocation(const char* work);
  UnfailingAllocation(const UnfailingAllocation&) = delete;
  UnfailingAllocation& operator=(const UnfailingAllocation&) = delete;
  ~UnfailingAllocation();

  static bool is_in_force();

 private:
  const char* outer_work_;
};

// For memory that does not come from `new`, once the system has refused it: gives up a reserve, so that another try may
// succeed, or else fails as the next does.
void draw_on_reserves();

// Throws std::bad_alloc, or under an UnfailingAllocation ends the process and gives the advice.
[[noreturn]] void fail_allocation(const char* advice);

}  // namespace vm
