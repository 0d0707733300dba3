#pragma once

#include <atomic>
#include <cstdint>

#include "object/known_continuations.hpp"
#include "object/object.hpp"
#include "runtime/thread.hpp"

namespace vm {

// The values of VirtualThread.state. Those from `blocking` to `timed_wait` are only in releases whose monitors do not
// pin.
// clang-format off
enum class VirtualState : int32_t {
  unstarted, started, running,
  parking, parked, pinned, timed_parking, timed_parked, timed_pinned, unparked,
  yielding, yielded,
  blocking, blocked, unblocked,
  waiting, wait, timed_waiting, timed_wait,
  terminated = 99,
  suspended_bit = 1 << 8,  // While another thread reads its frames.
};
// clang-format on

inline std::atomic_ref<VirtualState> state_of_virtual(Ref thread) {
  return std::atomic_ref(Object::at(thread)->field<VirtualState>(known::virtual_thread_state));
}

// The Thread on whose stacks its frames are, or null. It is the current one, or the world is stopped.
Thread* carrier_of_virtual(Ref thread);
// What Thread.threadStatus would be for a platform thread. 0 before it has started.
JavaStatus status_of_virtual(Ref thread);

}  // namespace vm
