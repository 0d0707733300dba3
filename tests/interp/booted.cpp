#include "booted.hpp"

#include <catch2/catch.hpp>

#include "classfile/class_builder.hpp"
#include "jdk/entry.hpp"

namespace vm::test {
namespace {

JNIEnv* boot() {
  std::string infer_types = "-noverify";
  JavaVMOption option{infer_types.data(), nullptr};
  JavaVMInitArgs arguments{JNI_VERSION_10, 1, &option, JNI_FALSE};
  JavaVM* java = nullptr;
  JNIEnv* env = nullptr;
  REQUIRE(JNI_CreateJavaVM(&java, reinterpret_cast<void**>(&env), &arguments) == JNI_OK);
  return env;
}

jobject new_loader(JNIEnv* env) {
  jclass loader = env->FindClass("java/security/SecureClassLoader");
  return env->NewObject(loader, env->GetMethodID(loader, "<init>", "()V"));
}

}  // namespace

Method& define_method(const std::string& descriptor, const std::string& code) {
  static JNIEnv* const env = boot();
  ClassBuilder sample;
  sample.fields = {{"count", "I"}, {"next", "LSample;"}};
  sample.methods = {{.descriptor = descriptor, .max_stack = 6, .code = code},
                    {"count", "()I", AccessFlags::final_, 1, 1, "aload_0; getfield Sample.count:I; ireturn"}};
  const std::vector<uint8_t> bytes = sample.bytes();
  jclass defined = env->DefineClass("Sample", new_loader(env), reinterpret_cast<const jbyte*>(bytes.data()),
                                    static_cast<jsize>(bytes.size()));
  const bool is_initialized = defined != nullptr && env->GetStaticMethodID(defined, "m", descriptor.c_str()) != nullptr;
  env->ExceptionDescribe();
  REQUIRE(is_initialized);
  return Klass::of_mirror(Handle::of_cell(cell_of(defined)))->methods()[0];
}

}  // namespace vm::test
