#pragma once

#include <string>

namespace vm {

// The feature release of the class library that this VM boots.
inline constexpr int supported_release = 17;

// The home of the JDK to use: `requested` unless that is empty, else the JDK whose `java` launcher is running, else
// JAVA_HOME if that is a supported release, else the one the VM was built against. Throws OptionError.
std::string find_jdk(const std::string& requested);

}  // namespace vm
