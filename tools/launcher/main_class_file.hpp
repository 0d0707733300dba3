#pragma once

#include <string>

#include "base/settings/options.hpp"
#include "launch/jdks/jdk_home.hpp"

namespace vm {

// A class file that the user named as the program.
struct MainClassFile {
  std::string class_name;  // With slashes, in modified UTF-8.
  std::string root;        // The folder that belongs on the class path.
  std::string bytes;       // Empty if the class path leads to this very file.
  Jdk jdk;                 // The one to run it on.
};

// Throws CommandError.
MainClassFile read_main_class_file(const std::string& path, const Options& chosen);

}  // namespace vm
