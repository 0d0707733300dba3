#pragma once

#include <cstdint>

#include "object/known_continuations.hpp"
#include "object/object.hpp"
#include "runtime/thread.hpp"

namespace vm {

// Those of a VirtualThread's states that matter to the VM. A release may lack some.
// clang-format off
enum class VirtualState : uint8_t {
  unstarted, running, terminated,
  parked, pinned, timed_parked, timed_pinned,
  blocking, blocked, waiting, wait, timed_waiting, timed_wait,
  other,
};
// clang-format on

VirtualState state_of_virtual(Ref thread);
void set_state_of_virtual(Ref thread, VirtualState state);
// Does nothing unless it is in the first state, and no other thread is reading its frames.
void change_state_of_virtual(Ref thread, VirtualState from, VirtualState to);

// The Thread on whose stacks its frames are, or null. It is the current one, or the world is stopped.
Thread* carrier_of_virtual(Ref thread);
// What Thread.threadStatus would be for a platform thread. 0 before it has started.
JavaStatus status_of_virtual(Ref thread);

}  // namespace vm
