#include "jdk/system/vm_properties.hpp"

#include <sys/utsname.h>

#include <boost/algorithm/string/join.hpp>
#include <cstdlib>

#include "base/build_facts.hpp"
#include "base/format.hpp"

namespace vm {
namespace {

// Where the JDK's own java looks for JNI libraries, so that both load the same ones.
std::string library_path(bool is_debian_jdk) {
  utsname system{};
  uname(&system);
  const std::string of_system =
      is_debian_jdk ? format("/usr/lib/{0}-linux-gnu/jni:/lib/{0}-linux-gnu:/usr/lib/{0}-linux-gnu:/usr/lib/jni",
                             static_cast<const char*>(system.machine))
                    : "/usr/lib64:/lib64";
  const std::string usual = format("/usr/java/packages/lib:{}:/lib:/usr/lib", of_system);
  const char* chosen = std::getenv("LD_LIBRARY_PATH");
  return chosen != nullptr ? format("{}:{}", chosen, usual) : usual;
}

// Libraries parse this as a Runtime.Version, and take it for the JDK's. So this VM's own number goes in the optional
// part at its end, as in 17.0.9+9-codelet-0.1.0.
std::string java_vm_version(std::string version) {
  if (version.find_first_of("+-") == std::string::npos) version += '+';
  return format("{}-codelet-{}", version, vm_version);
}

}  // namespace

std::vector<Property> vm_properties(const Options& chosen, const PropertyFacts& facts) {
  std::string boot_library_path = chosen.jdk + "/lib";
  std::vector<Property> given;
  for (const Property& property : chosen.properties) {
    if (property.first == "sun.boot.library.path") {
      boot_library_path += ':' + property.second;
    } else {
      given.push_back(property);
    }
  }
  // With a clock these are the default's, since other words would take other steps and other room in the heap.
  const bool hides_tier = chosen.schedule.has_clock;
  const bool compiles = hides_tier || facts.has_compiler;
  const bool is_eager = !hides_tier && chosen.compiler.is_eager;
  std::vector<Property> properties = {
      {"java.home", chosen.java_home()},
      {"sun.boot.library.path", boot_library_path},
      {"java.library.path", library_path(facts.is_debian_jdk)},
      {"java.class.path", ""},
      // JMH withholds its compiler commands from a VM without "OpenJDK" in its name, and JOL refuses to run.
      {"java.vm.name", "Codelet 64-Bit VM for OpenJDK"},
      {"java.vm.version", java_vm_version(facts.runtime_version)},
      {"java.vm.compressedOopsMode", "Non-zero based"},
      {"java.vm.vendor", "Codelet"},
      {"java.vm.info", !compiles  ? "interpreted mode"
                       : is_eager ? "compiled mode"
                                  : "mixed mode"},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", std::to_string(chosen.release)},
      {"sun.management.compiler", compiles ? "Codelet Compiler" : "Codelet Translator"},
      {"jdk.debug", "release"},
  };
  if (!chosen.boot_class_path.empty()) {
    properties.emplace_back("jdk.boot.class.path.append", boost::algorithm::join(chosen.boot_class_path, ":"));
  }
  properties.insert(properties.end(), given.begin(), given.end());
  return properties;
}

}  // namespace vm
