#pragma once

#include "heap/roots.hpp"

namespace vm::opto {

// For a run with a clock, while the world is stopped. Updates every reference in every compiled frame. A frame that has
// lost one, or whose code has lost a constant, leaves for the interpreter when it next runs.
void update_compiled_frames(const WeakUpdate& update);

}  // namespace vm::opto
