#include "runtime/asymmetric_fence.hpp"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "base/fatal.hpp"
#include "base/memory/memory.hpp"
#include "base/os/native_thread.hpp"
#include "base/settings/options.hpp"

namespace vm {
namespace {

// About two milliseconds of them. A short program never asks the kernel.
constexpr uint32_t fences_before_registering = 1 << 18;

thread_local uint32_t fences_of_thread = 0;

bool run_membarrier(membarrier_cmd command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

}  // namespace

// If the switch comes just after this test, a thread that has seen it also sees the caller's earlier stores.
void AsymmetricFence::order_all_threads() {
  if (is_left_to_kernel_) guarantee(run_membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED), "the system refuses membarrier");
}

// Registering sleeps for some milliseconds, so another thread does it. With a clock, threads take turns, which costs
// far more than the fence, and the debugger must know every thread.
void AsymmetricFence::set_with_fence(std::atomic<bool>& flag) {
  if (++fences_of_thread == fences_before_registering && !options().schedule.has_clock)
    start_native_thread(256 * kilobyte, register_with_kernel, nullptr);
  flag.store(true);
}

// If the system refuses, the fences stay.
void* AsymmetricFence::register_with_kernel(void* /*unused*/) {
  if (run_membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) && run_membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED))
    is_left_to_kernel_ = true;
  return nullptr;
}

}  // namespace vm
