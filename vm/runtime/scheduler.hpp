#pragma once

#include "runtime/thread.hpp"

namespace vm {

inline void end_time_slice(Thread& thread) { thread.clock.end_slice_after(StepClock::never); }

}  // namespace vm
