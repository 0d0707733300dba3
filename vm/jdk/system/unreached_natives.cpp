// The JDK's libraries do not load unless every function that they import exists. These are never called.
#include <jni.h>

#include "base/fatal.hpp"
#include "base/format.hpp"

namespace vm {
namespace {

[[noreturn]] void is_a_builtin(const char* name) {
  fatal(format("{} was called, but this VM binds its Java method itself", name));
}

}  // namespace

extern "C" {

// The prototypes of the first three differ by release, which a Builtin's descriptor tells apart.
JNIEXPORT void JVM_CallStackWalk() { is_a_builtin(__func__); }
JNIEXPORT void JVM_MoreStackWalk() { is_a_builtin(__func__); }
JNIEXPORT void JVM_InitStackTraceElementArray() { is_a_builtin(__func__); }
JNIEXPORT void JVM_ReferenceGet() { is_a_builtin(__func__); }
JNIEXPORT void JVM_CurrentCarrierThread() { is_a_builtin(__func__); }
JNIEXPORT void JVM_ScopedValueCache() { is_a_builtin(__func__); }
JNIEXPORT void JVM_SetScopedValueCache() { is_a_builtin(__func__); }
JNIEXPORT void JVM_FindScopedValueBindings() { is_a_builtin(__func__); }
JNIEXPORT void JVM_EnsureMaterializedForStackWalk_func() { is_a_builtin(__func__); }
JNIEXPORT void JVM_TakeVirtualThreadListToUnblock() { is_a_builtin(__func__); }
JNIEXPORT void JVM_RegisterContinuationMethods() { is_a_builtin(__func__); }
JNIEXPORT void JVM_SetCurrentThread() { is_a_builtin(__func__); }
JNIEXPORT void JVM_SetStackWalkContinuation() { is_a_builtin(__func__); }
JNIEXPORT void JVM_VirtualThreadStart() { is_a_builtin(__func__); }
JNIEXPORT void JVM_VirtualThreadEnd() { is_a_builtin(__func__); }
JNIEXPORT void JVM_VirtualThreadMount() { is_a_builtin(__func__); }
JNIEXPORT void JVM_VirtualThreadUnmount() { is_a_builtin(__func__); }
JNIEXPORT void JVM_VirtualThreadHideFrames() { is_a_builtin(__func__); }
JNIEXPORT void JVM_VirtualThreadDisableSuspend() { is_a_builtin(__func__); }
JNIEXPORT void JVM_VirtualThreadPinnedEvent() { is_a_builtin(__func__); }

}  // extern "C"
}  // namespace vm
