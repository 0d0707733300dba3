#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/settings/options.hpp"

namespace vm {

using Property = std::pair<std::string, std::string>;

// What the properties depend on besides the options.
struct PropertyFacts {
  std::string runtime_version;  // The JDK's.
  bool is_debian_jdk;
  bool has_compiler;
};

// The system properties that the VM gives. The last of a name counts, so the user's come after the defaults.
std::vector<Property> vm_properties(const Options& chosen, const PropertyFacts& facts);

}  // namespace vm
