#pragma once

#include <optional>

#include "runtime/continuations/thread_stack.hpp"

namespace vm::debugger {

// A thread as the user sees it. A virtual one and its carrier are two.
class RunThread {
 public:
  explicit RunThread(Thread& platform) : thread_(&platform) {}
  explicit RunThread(Handle virtual_thread) : virtual_(new_global_root(virtual_thread)) {}
  RunThread(const RunThread&) = delete;
  RunThread& operator=(const RunThread&) = delete;
  ~RunThread();

  // For a virtual thread. Null as it leaves.
  void set_carrier(Thread* carrier);

  bool is_virtual() const { return virtual_ != nullptr; }
  bool is_unmounted() const { return thread_ == nullptr; }
  bool is_carrying() const { return !is_virtual() && thread_->mounted != Ref::null; }
  Ref object() const { return is_virtual() ? *virtual_ : thread_->object; }
  // Its frames stay valid until the run goes on.
  StackView stack() const;
  uint64_t offset_of(const Frame& frame) const { return frame.address() - stack().base; }

 private:
  Thread* thread_ = nullptr;
  Ref* virtual_ = nullptr;
  mutable std::optional<ThreadStack> frozen_;
  mutable uint64_t collections_ = 0;  // When that was copied.
};

}  // namespace vm::debugger
