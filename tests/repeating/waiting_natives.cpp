// The natives of java/Natives.java.
#include <jni.h>
#include <semaphore.h>

#include <chrono>
#include <thread>

namespace {

sem_t& gate() {
  static sem_t made = [] {
    sem_t semaphore{};
    sem_init(&semaphore, 0, 0);
    return semaphore;
  }();
  return made;
}

}  // namespace

extern "C" {

JNIEXPORT void Java_Natives_await(JNIEnv*, jclass) { sem_wait(&gate()); }

JNIEXPORT void Java_Natives_open(JNIEnv*, jclass) { sem_post(&gate()); }

JNIEXPORT void Java_Natives_spinUntilSet(JNIEnv* env, jclass type) {
  jfieldID flag = env->GetStaticFieldID(type, "isSet", "Z");
  while (env->GetStaticBooleanField(type, flag) == JNI_FALSE) {
  }
}

JNIEXPORT void Java_Natives_fillCritically(JNIEnv* env, jclass, jintArray array) {
  auto* elements = static_cast<jint*>(env->GetPrimitiveArrayCritical(array, nullptr));
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  elements[0] = 42;
  env->ReleasePrimitiveArrayCritical(array, elements, 0);
}

JNIEXPORT void Java_Natives_callBackLater(JNIEnv* env, jclass type) {
  JavaVM* java = nullptr;
  env->GetJavaVM(&java);
  std::thread([java, holder = static_cast<jclass>(env->NewGlobalRef(type))] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    JNIEnv* own = nullptr;
    java->AttachCurrentThread(reinterpret_cast<void**>(&own), nullptr);
    own->CallStaticVoidMethod(holder, own->GetStaticMethodID(holder, "callBack", "()V"));
    java->DetachCurrentThread();
  }).detach();
}

}  // extern "C"
