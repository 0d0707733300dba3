// A program that embeds the libjvm.so named by its argument.
#include <dlfcn.h>
#include <jni.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::exit(1);
}

bool has_property(JNIEnv& env, const char* name, std::string_view expected) {
  jclass system = env.FindClass("java/lang/System");
  jmethodID get = env.GetStaticMethodID(system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
  auto* value = static_cast<jstring>(env.CallStaticObjectMethod(system, get, env.NewStringUTF(name)));
  return value != nullptr && env.GetStringUTFChars(value, nullptr) == expected;
}

}  // namespace

int main(int count, char** words) {
  require(count == 2, "usage: embedder LIBJVM");
  void* library = dlopen(words[1], RTLD_NOW);
  require(library != nullptr, "the library loads");
  auto* create = reinterpret_cast<decltype(JNI_CreateJavaVM)*>(dlsym(library, "JNI_CreateJavaVM"));
  auto* created = reinterpret_cast<decltype(JNI_GetCreatedJavaVMs)*>(dlsym(library, "JNI_GetCreatedJavaVMs"));
  auto* defaults =
      reinterpret_cast<decltype(JNI_GetDefaultJavaVMInitArgs)*>(dlsym(library, "JNI_GetDefaultJavaVMInitArgs"));

  constexpr jint version_21 = 0x150000;
  JavaVMInitArgs later{version_21, 0, nullptr, JNI_FALSE};
  require(defaults(&later) == JNI_OK, "a later JDK's version of JNI is known before there is a VM");
  later.version = version_21 + 1;
  require(defaults(&later) == JNI_ERR, "a version that no JDK has is not");

  JavaVM* java = nullptr;
  JNIEnv* env = nullptr;
  JavaVMOption options[] = {{const_cast<char*>("-Dcolour=red"), nullptr}, {const_cast<char*>("-Xunheard-of"), nullptr}};
  JavaVMInitArgs arguments{JNI_VERSION_10, 2, options, JNI_TRUE};
  require(create(&java, reinterpret_cast<void**>(&env), &arguments) == JNI_OK, "the VM starts");
  require(has_property(*env, "colour", "red"), "an option reaches Java");

  JavaVM* found = nullptr;
  jsize vms = 0;
  require(created(&found, 1, &vms) == JNI_OK && vms == 1 && found == java, "the VM is listed");
  JNIEnv* other = nullptr;
  require(create(&found, reinterpret_cast<void**>(&other), &arguments) == JNI_EEXIST, "a second VM is refused");

  require(java->DetachCurrentThread() == JNI_OK, "the main thread detaches");
  require(java->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_10) == JNI_EDETACHED, "it has no JNIEnv");
  require(java->AttachCurrentThread(reinterpret_cast<void**>(&env), nullptr) == JNI_OK, "it attaches again");
  require(has_property(*env, "colour", "red"), "it calls Java again");

  require(java->DestroyJavaVM() == JNI_OK, "the VM ends");
  require(created(&found, 1, &vms) == JNI_OK && vms == 0, "the VM is no longer listed");
  std::puts("passed");
}
