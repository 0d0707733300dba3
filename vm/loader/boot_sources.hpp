#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/symbol.hpp"
#include "loader/class_path.hpp"
#include "loader/image_classes.hpp"

namespace vm {

// Where the boot loader's class files come from: --patch-module, the runtime image, and -Xbootclasspath/a.
class BootSources {
 public:
  BootSources();

  // Only from the modules that were defined to the boot loader, though the image holds others too.
  std::optional<FoundClass> read_class(Symbol name);
  // The folder or jar from which a class of the package was first read.
  std::optional<std::string> path_of_package(Symbol package);

  // For an agent.
  void append(const std::string& jar);

  ImageClasses image_classes;

 private:
  std::optional<FoundClass> search(ClassPath& path, Symbol name, Symbol package);

  ClassPath appended_;
  std::atomic<bool> has_appended_;
  std::unordered_map<Symbol, ClassPath> patches_;  // By module.
  std::mutex mutex_;                               // Taken by safe threads only.
  std::unordered_map<Symbol, std::string> package_paths_;
};

// The packages of which the boot loader has a class.
std::vector<Symbol> boot_packages();
// A module's URL or a path; none for any other package.
std::optional<std::string> boot_package_location(Symbol package);

}  // namespace vm
