// The natives of java/Ends.java.
#include <dlfcn.h>
#include <jni.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

extern "C" {

JNIEXPORT void Java_Ends_exit(JNIEnv*, jclass, jint status) { std::exit(status); }

JNIEXPORT void Java_Ends_crash(JNIEnv*, jclass) { std::raise(SIGSEGV); }

// The object comes from no function of JNI's.
JNIEXPORT jobject Java_Ends_useVmDirectly(JNIEnv* env, jclass holder) {
  void* vm = dlopen("libjvm.so", RTLD_NOW | RTLD_NOLOAD);
  return reinterpret_cast<jobject (*)(JNIEnv*, jclass)>(dlsym(vm, "JVM_GetAllThreads"))(env, holder);
}

JNIEXPORT void Java_Ends_print(JNIEnv*, jclass, jboolean flushes) {
  std::printf("from C, in process %d to descriptor %d\n", getpid(), fileno(stdout));
  std::fputs("an error from C\n", stderr);
  if (flushes) std::fflush(stdout);
}

// Both are one array, and libraries rely on what is written even though they ask for it to be dropped.
JNIEXPORT void Java_Ends_pin(JNIEnv* env, jclass, jintArray first, jintArray second) {
  auto* from = static_cast<jint*>(env->GetPrimitiveArrayCritical(first, nullptr));
  auto* to = static_cast<jint*>(env->GetPrimitiveArrayCritical(second, nullptr));
  to[0] = 41;
  to[1] = from[0] + 1;
  to[999] = getpid();
  env->ReleasePrimitiveArrayCritical(second, to, JNI_ABORT);
  env->ReleasePrimitiveArrayCritical(first, from, JNI_ABORT);
}

}  // extern "C"
