#pragma once

#include "interp/profile.hpp"

namespace vm {

// Supplied by the compiler, and called when one of a profile's countdowns has run out, which they start again. Each may
// reach a safepoint. It returns a stream that the frame is to go on in, with no safepoint before that, or 0.
LowAddress on_hot_method(Method& method, Profile& profile);
LowAddress on_hot_loop(Method& method, Profile& profile, uint32_t bci, Slot* frame);

}  // namespace vm
