// The system properties and the arguments that the VM hands to the library.

#include <boost/algorithm/string/join.hpp>
#include <string>
#include <vector>

#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/system/platform_strings.hpp"
#include "jdk/system/vm_properties.hpp"
#include "opto/compiler.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

jobject java_runtime_version(JNIEnv& env) {
  jclass holder = env.FindClass("java/lang/VersionProps");
  jfieldID field = holder ? env.GetStaticFieldID(holder, "java_runtime_version", "Ljava/lang/String;") : nullptr;
  return field ? env.GetStaticObjectField(holder, field) : nullptr;
}

std::string java_command() {
  std::string command;
  for (const auto& [name, value] : options().properties) {
    if (name == "sun.java.command") command = value;
  }
  return command;
}

}  // namespace

extern "C" {

JNIEXPORT jobject JVM_GetProperties(JNIEnv* env) {
  jobject runtime_version = java_runtime_version(*env);
  if (runtime_version == nullptr) return nullptr;
  std::vector<std::string> texts;
  in_vm([&] {
    const PropertyFacts facts{string_text(handle_of(runtime_version)), ClassLibrary::get().launch.is_debian_jdk,
                              Compiler::get().is_on()};
    for (auto& [name, value] : vm_properties(options(), facts)) {
      texts.push_back(std::move(name));
      texts.push_back(std::move(value));
    }
  });
  return env->ExceptionCheck() ? nullptr : new_platform_strings(*env, texts);
}

JNIEXPORT jobject JVM_GetVmArguments(JNIEnv* env) { return new_platform_strings(*env, options().arguments); }

// Where tools look for a VM's files, whatever java.io.tmpdir says.
JNIEXPORT jobject JVM_GetTemporaryDirectory(JNIEnv* env) { return env->NewStringUTF("/tmp"); }

JNIEXPORT jobject JVM_InitAgentProperties(JNIEnv* env, jobject properties) {
  const auto texts = in_vm([] {
    return std::vector<std::string>{"sun.java.command", java_command(),
                                    "sun.jvm.flags",    "",
                                    "sun.jvm.args",     boost::algorithm::join(options().arguments, " ")};
  });
  jobjectArray strings = env->ExceptionCheck() ? nullptr : new_platform_strings(*env, texts);
  if (strings == nullptr) return nullptr;
  jmethodID set = env->GetMethodID(env->GetObjectClass(properties), "setProperty",
                                   "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;");
  for (jsize i = 0; i < std::ssize(texts) && !env->ExceptionCheck(); i += 2) {
    env->CallObjectMethod(properties, set, env->GetObjectArrayElement(strings, i),
                          env->GetObjectArrayElement(strings, i + 1));
  }
  return env->ExceptionCheck() ? nullptr : properties;
}

}  // extern "C"
}  // namespace vm
