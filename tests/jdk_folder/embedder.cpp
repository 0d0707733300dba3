// embedder LIBJVM CLASS_PATH: runs `Where home` in a VM that it loads itself.
#include <dlfcn.h>
#include <jni.h>

#include <string>

int main(int count, char** words) {
  void* library = count == 3 ? dlopen(words[1], RTLD_NOW | RTLD_GLOBAL) : nullptr;
  if (library == nullptr) return 1;
  auto* create = reinterpret_cast<decltype(&JNI_CreateJavaVM)>(dlsym(library, "JNI_CreateJavaVM"));
  std::string class_path = std::string("-Djava.class.path=") + words[2];
  JavaVMOption option{class_path.data(), nullptr};
  JavaVMInitArgs arguments{JNI_VERSION_10, 1, &option, JNI_FALSE};
  JavaVM* vm = nullptr;
  JNIEnv* env = nullptr;
  if (create(&vm, reinterpret_cast<void**>(&env), &arguments) != JNI_OK) return 1;
  jclass where = env->FindClass("Where");
  env->CallStaticVoidMethod(where, env->GetStaticMethodID(where, "main", "([Ljava/lang/String;)V"),
                            env->NewObjectArray(1, env->FindClass("java/lang/String"), env->NewStringUTF("home")));
  return vm->DestroyJavaVM();
}
