// Native methods and a closure that fail on purpose.
#include <codelet/closure.h>
#include <jni.h>

#include <cstdlib>

namespace {

int* volatile nowhere = nullptr;
volatile bool goes_deeper = true;

int recurse(const volatile char* outer) {
  volatile char frame[256] = {*outer};
  return goes_deeper ? recurse(frame) + frame[1] : 0;
}

void step(const codelet_step* step) {
  if (step->number != 4) return;
  if (std::getenv("CLOSURE_EXITS") != nullptr) std::exit(8);
  *nowhere = 0;
}

}  // namespace

const codelet_closure codelet_closure_definition = {CODELET_CLOSURE_VERSION, nullptr, step, nullptr};

extern "C" {

JNIEXPORT void Java_Crashes_write(JNIEnv*, jclass) { *nowhere = 0; }
JNIEXPORT void Java_Crashes_abort(JNIEnv*, jclass) { std::abort(); }
JNIEXPORT void Java_Crashes_giveUp(JNIEnv* env, jclass) { env->FatalError("no \033[1mway on"); }
JNIEXPORT void Java_Crashes_exit(JNIEnv*, jclass) { std::exit(7); }
JNIEXPORT jint Java_Crashes_recurse(JNIEnv*, jclass) { return recurse(""); }

}  // extern "C"
