#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "../commands.hpp"

namespace vm {

// The numbers are those that sun.launcher.LauncherHelper expects.
enum class LaunchMode { main_class = 1, jar = 2, module = 3, source = 4 };

// A command line, taken apart and checked.
struct LaunchPlan {
  std::vector<std::string> vm_options;  // For JNI_CreateJavaVM.
  size_t stack_size = 0;
  LaunchMode mode = LaunchMode::main_class;
  std::string what;         // A class's name, a jar's path, or MODULE[/CLASS].
  std::string class_path;   // For messages.
  std::string class_bytes;  // The main class, if the class path does not lead to it.
  std::vector<std::string> arguments;
};

// Reads `[options] PROGRAM [arguments]`. Nothing if the options ask for help. Throws OptionError and CommandError.
std::optional<LaunchPlan> plan_launch(Words words);

}  // namespace vm
