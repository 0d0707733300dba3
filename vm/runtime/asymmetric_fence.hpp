#pragma once

#include <atomic>

namespace vm {

// Two threads each store a flag and then load the other's, and at least one must see the other's store. Here one side
// does that often, at each return from native code, and the other seldom, to stop the world. A fence would be half of a
// short JNI call. So once the first side has been busy, the second has the kernel run a fence on every processor that
// the process is using (membarrier), and the first needs none.
class AsymmetricFence {
 public:
  // For the frequent side: sets the flag before any later load.
  static void set_before_loads(std::atomic<bool>& flag) {
    if (!is_left_to_kernel_) return set_with_fence(flag);
    flag.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  // For the rare side, between its stores and its loads. All of those must be sequentially consistent.
  static void order_all_threads();

 private:
  static void set_with_fence(std::atomic<bool>& flag);
  static void* register_with_kernel(void* unused);

  // Like the registration itself, this is a fact about the process.
  static inline std::atomic<bool> is_left_to_kernel_ = false;
};

}  // namespace vm
