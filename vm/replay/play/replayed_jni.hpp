#pragma once

#include "replay/format/events.hpp"
#include "replay/play/held_objects.hpp"

namespace vm::replay {

// Makes the call that a `jni` event holds. The thread is running, in a NativeCall. Throws BadRecording.
void repeat_jni_call(const Event& event, HeldObjects& held, ReplayedCall& call);

// Stands for the C function of a logged native, and is never called.
void* absent_function();

}  // namespace vm::replay
