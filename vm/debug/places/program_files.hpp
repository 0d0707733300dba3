#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/settings/options.hpp"

// Where the program is kept.
namespace vm::debugger {

// The folders and jars of the class path, the module path and the patches. Some may not exist.
std::vector<std::filesystem::path> class_roots(const Options& run);
// Of a program that is launched from its source. Otherwise empty.
std::filesystem::path launched_source(const Options& run);

struct FolderListing {
  std::vector<std::string> files;  // From the folder, and the shallowest first.
  bool is_whole = true;
};

// It gives up in a very large tree, since a class path is often just a home folder. Hidden folders are left out.
FolderListing list_folder(const std::filesystem::path& folder);

}  // namespace vm::debugger
