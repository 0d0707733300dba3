#pragma once

#include "object/method.hpp"

namespace vm {

// Calls the method's C function, which it looks for at the first call, so that a missing one fails in the method's
// own frame and a later RegisterNatives takes effect.
Slot invoke_jni(Slot* slots, Method* method);
// One that does the same, or what a listener of `native_bound` puts in its place.
NativeInvoker jni_invoker_for(const Method& method);

}  // namespace vm
