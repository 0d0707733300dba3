// The system properties and the arguments that the VM hands to the library.
#include <sys/utsname.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/system/platform_strings.hpp"
#include "opto/compiler.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

using Property = std::pair<std::string, std::string>;

// Where the JDK's own java looks for JNI libraries, so that both load the same ones.
std::string library_path() {
  utsname system{};
  uname(&system);
  const std::string of_system =
      ClassLibrary::get().launch.is_debian_jdk
          ? format("/usr/lib/{0}-linux-gnu/jni:/lib/{0}-linux-gnu:/usr/lib/{0}-linux-gnu:/usr/lib/jni",
                   static_cast<const char*>(system.machine))
          : "/usr/lib64:/lib64";
  const std::string usual = format("/usr/java/packages/lib:{}:/lib:/usr/lib", of_system);
  const char* chosen = std::getenv("LD_LIBRARY_PATH");
  return chosen != nullptr ? format("{}:{}", chosen, usual) : usual;
}

std::string joined(const std::vector<std::string>& words, char separator) {
  std::string text;
  for (const std::string& word : words) text += word + separator;
  if (!text.empty()) text.pop_back();
  return text;
}

jobject java_runtime_version(JNIEnv& env) {
  jclass holder = env.FindClass("java/lang/VersionProps");
  jfieldID field = holder ? env.GetStaticFieldID(holder, "java_runtime_version", "Ljava/lang/String;") : nullptr;
  return field ? env.GetStaticObjectField(holder, field) : nullptr;
}

// Libraries parse this as a Runtime.Version, and take it for the JDK's. So this VM's own number goes in the optional
// part at its end, as in 17.0.9+9-codelet-0.1.0.
std::string java_vm_version(std::string version) {
  if (version.find_first_of("+-") == std::string::npos) version += '+';
  return format("{}-codelet-{}", version, vm_version);
}

// The library keeps the last of a name, so the user's come after the defaults.
std::vector<Property> system_properties(const std::string& runtime_version) {
  std::string boot_library_path = options().jdk + "/lib";
  std::vector<Property> given;
  for (const Property& property : options().properties) {
    if (property.first == "sun.boot.library.path") {
      boot_library_path += ':' + property.second;
    } else {
      given.push_back(property);
    }
  }
  // With a clock these are the default's, since other words would take other steps and other room in the heap.
  const bool hides_tier = options().schedule.has_clock;
  const bool compiles = hides_tier || Compiler::get().is_on();
  const bool is_eager = !hides_tier && options().compiler.is_eager;
  std::vector<Property> properties = {
      {"java.home", options().java_home()},
      {"sun.boot.library.path", boot_library_path},
      {"java.library.path", library_path()},
      {"java.class.path", ""},
      // JMH withholds its compiler commands from a VM without "OpenJDK" in its name, and JOL refuses to run.
      {"java.vm.name", "Codelet 64-Bit VM for OpenJDK"},
      {"java.vm.version", java_vm_version(runtime_version)},
      {"java.vm.compressedOopsMode", "Non-zero based"},
      {"java.vm.vendor", "Codelet"},
      {"java.vm.info", !compiles  ? "interpreted mode"
                       : is_eager ? "compiled mode"
                                  : "mixed mode"},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", std::to_string(options().release)},
      {"sun.management.compiler", compiles ? "Codelet Compiler" : "Codelet Translator"},
      {"jdk.debug", "release"},
  };
  if (!options().boot_class_path.empty()) {
    properties.emplace_back("jdk.boot.class.path.append", joined(options().boot_class_path, ':'));
  }
  properties.insert(properties.end(), given.begin(), given.end());
  return properties;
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
    for (auto& [name, value] : system_properties(string_text(handle_of(runtime_version)))) {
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
    return std::vector<std::string>{
        "sun.java.command", java_command(), "sun.jvm.flags", "", "sun.jvm.args", joined(options().arguments, ' ')};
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
