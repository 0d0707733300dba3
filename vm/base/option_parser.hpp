#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/options.hpp"

namespace vm {

// A wrong command line. The text is for the user, and has no "vm: " prefix and no final newline.
class OptionError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// Parses the options of JNI_CreateJavaVM, one to a word, after those in JAVA_TOOL_OPTIONS. Finds and checks the JDK.
// The class path and the module options become properties; java.home is left to Options::jdk. The hooks `vfprintf`,
// `exit` and `abort` are accepted and ignored. Throws OptionError.
Options parse_vm_options(std::span<const std::string> words);

// The same for JavaVMInitArgs::ignoreUnrecognized, which skips unknown words that begin with "-X" or "_".
Options parse_vm_options_leniently(std::span<const std::string> words);

}  // namespace vm
