// java.lang.ref.Reference
#include "base/settings/options.hpp"
#include "heap/heap.hpp"
#include "jdk/entry.hpp"
#include "runtime/pending_references.hpp"

namespace vm {
namespace {

bool refers_to(jobject reference, jobject object) {
  return in_vm([&] { return handle_of(reference).get<Ref>(known::reference_referent) == ref_of(object); });
}

}  // namespace

extern "C" {

JNIEXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv*) {
  return in_vm([] { return Handle(take_pending_references()); });
}

JNIEXPORT jboolean JVM_HasReferencePendingList(JNIEnv*) { return in_vm(has_pending_references); }

JNIEXPORT void JVM_WaitForReferencePendingList(JNIEnv*) { in_vm(wait_for_pending_references); }

JNIEXPORT jboolean JVM_ReferenceRefersTo(JNIEnv*, jobject self, jobject object) { return refers_to(self, object); }

JNIEXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv*, jobject self, jobject object) {
  return refers_to(self, object);
}

JNIEXPORT void JVM_ReferenceClear(JNIEnv*, jobject self) {
  in_vm([&] { handle_of(self).set(known::reference_referent, Ref::null); });
}

JNIEXPORT jboolean JVM_IsFinalizationEnabled(JNIEnv*) { return options().finalization; }

// For Flight Recorder's statistics.
JNIEXPORT void JVM_ReportFinalizationComplete(JNIEnv*, jobject) {}

}  // extern "C"
}  // namespace vm
