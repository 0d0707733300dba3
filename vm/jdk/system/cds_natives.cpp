// jdk.internal.misc.CDS. This VM neither reads nor writes HotSpot's class-data archives.
#include "base/settings/options.hpp"
#include "jdk/entry.hpp"

namespace vm {
namespace {

void refuse_archive() {
  in_vm([] { throw_new(known::UnsupportedOperationException, "Codelet VM has no class-data sharing"); });
}

}  // namespace

extern "C" {

JNIEXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv*) { return JNI_FALSE; }

JNIEXPORT jboolean JVM_IsSharingEnabled(JNIEnv*) { return JNI_FALSE; }

JNIEXPORT jboolean JVM_IsDumpingClassList(JNIEnv*) { return JNI_FALSE; }

// Those three questions and more, as bits.
JNIEXPORT jint JVM_GetCDSConfigStatus() { return 0; }

JNIEXPORT jboolean JVM_NeedsClassInitBarrierForCDS(JNIEnv*, jclass) { return JNI_FALSE; }

// Whether a recording was in progress.
JNIEXPORT jboolean JVM_AOTEndRecording(JNIEnv*) { return JNI_FALSE; }

// Seeds the salt that orders Set.of and Map.of. For 0 the library takes the time.
JNIEXPORT jlong JVM_GetRandomSeedForDumping() {
  return options().deterministic && !options().schedule.has_drawn_seed ? 1 : 0;
}

// What the start-up cache restores is in place before the library asks: see loader/archive/module_archive.hpp.
JNIEXPORT void JVM_InitializeFromArchive(JNIEnv*, jclass) {}
JNIEXPORT void JVM_DefineArchivedModules(JNIEnv*, jobject, jobject) {}

// The library calls the rest only if one of the questions above was answered with yes.

JNIEXPORT void JVM_LogLambdaFormInvoker(JNIEnv*, jstring) { refuse_archive(); }

JNIEXPORT void JVM_DumpClassListToFile(JNIEnv*, jstring) { refuse_archive(); }

JNIEXPORT void JVM_DumpDynamicArchive(JNIEnv*, jstring) { refuse_archive(); }

JNIEXPORT jclass JVM_LookupLambdaProxyClassFromArchive(JNIEnv*, jclass, jstring, jobject, jobject, jobject, jobject) {
  refuse_archive();
  return nullptr;
}

JNIEXPORT void JVM_RegisterLambdaProxyClassForArchiving(JNIEnv*, jclass, jstring, jobject, jobject, jobject, jobject,
                                                        jclass) {
  refuse_archive();
}

}  // extern "C"
}  // namespace vm
