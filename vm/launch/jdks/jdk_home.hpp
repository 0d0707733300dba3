#pragma once

#include <optional>
#include <string>

namespace vm {

// A JDK that is complete, and of a supported release.
struct Jdk {
  std::string home;
  int release = 0;
  std::string folder{};  // The JDK folder by which it was named, if any.
};

// Nothing if the folder is not the home of one, nor a JDK folder that stands for one.
std::optional<Jdk> jdk_at(const std::string& home);

// The JDK to use: `requested` unless that is empty, else the JDK whose `java` launcher is running, else that of the JDK
// folder from which the VM was loaded, else JAVA_HOME if that is a supported release, else the one the VM was built
// against. Throws OptionError.
Jdk find_jdk(const std::string& requested);

// Or by a distribution that is derived from it.
bool is_packaged_by_debian(const std::string& home);

// "17, 21 or 25"
std::string supported_releases_text();

}  // namespace vm
