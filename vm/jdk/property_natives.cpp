// The system properties and the arguments that the VM hands to the library.
#include <sys/utsname.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "base/jdk_home.hpp"
#include "base/options.hpp"
#include "jdk/array_building.hpp"
#include "jdk/entry.hpp"
#include "object/known_library.hpp"
#include "opto/compiler.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

using Property = std::pair<std::string, std::string>;

// Where the JDK's own java looks for JNI libraries, so that both load the same ones.
std::string library_path() {
  utsname system{};
  uname(&system);
  const std::string of_system =
      is_packaged_by_debian(options().jdk)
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

// The library keeps the last of a name, so the user's come after the defaults.
std::vector<Property> system_properties() {
  std::vector<Property> properties = {
      {"java.home", options().jdk},
      {"sun.boot.library.path", options().jdk + "/lib"},
      {"java.library.path", library_path()},
      {"java.class.path", ""},
      {"java.vm.name", "Codelet 64-Bit VM"},
      {"java.vm.version", vm_version},
      {"java.vm.vendor", "Codelet"},
      {"java.vm.info", !is_compiler_on()             ? "interpreted mode"
                       : options().compiler.is_eager ? "compiled mode"
                                                     : "mixed mode"},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", std::to_string(options().release)},
      {"sun.management.compiler", is_compiler_on() ? "Codelet Compiler" : "Codelet Translator"},
      {"jdk.debug", "release"},
  };
  if (!options().boot_class_path.empty()) {
    properties.emplace_back("jdk.boot.class.path.append", joined(options().boot_class_path, ':'));
  }
  properties.insert(properties.end(), options().properties.begin(), options().properties.end());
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

JNIEXPORT jobject JVM_GetProperties(JNIEnv*) {
  return in_vm([] {
    std::vector<std::string> texts;
    for (auto& [name, value] : system_properties()) {
      texts.push_back(std::move(name));
      texts.push_back(std::move(value));
    }
    return new_string_array(texts);
  });
}

JNIEXPORT jobject JVM_GetVmArguments(JNIEnv*) {
  return in_vm([] { return new_string_array(options().arguments); });
}

// Where tools look for a VM's files, whatever java.io.tmpdir says.
JNIEXPORT jobject JVM_GetTemporaryDirectory(JNIEnv*) {
  return in_vm([] { return new_string("/tmp"); });
}

JNIEXPORT jobject JVM_InitAgentProperties(JNIEnv*, jobject properties) {
  return in_vm([&] {
    const Handle target = require_non_null(handle_of(properties));
    for (const auto& [name, value] : {Property{"sun.java.command", java_command()}, Property{"sun.jvm.flags", ""},
                                      Property{"sun.jvm.args", joined(options().arguments, ' ')}}) {
      call_virtual(known::set_property, {target, new_string(name), new_string(value)});
    }
    return target;
  });
}

}  // extern "C"
}  // namespace vm
