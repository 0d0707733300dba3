#pragma once

#include <jvmti.h>

#include "runtime/frames.hpp"

// The thread's frames stand still, for all of these.
namespace vm::jvmti {

jint frame_count_of(const StackView& stack);
inline jint frame_count_of(const Thread& thread) { return frame_count_of(StackView::of(thread)); }
// The newest has depth 0. Throws Error if there is none.
Frame frame_at_depth(const StackView& stack, jint depth);
jvmtiFrameInfo location_of(const Frame& frame);

}  // namespace vm::jvmti
