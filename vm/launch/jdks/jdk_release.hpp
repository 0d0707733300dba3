#pragma once

#include <filesystem>
#include <string>

// What a folder's files say about the JDK in it. None of its code is run, since it may be any folder.
namespace vm {

// From a line such as JAVA_VERSION="17.0.9" of the file `release`; empty without one.
std::string release_file_fact(const std::filesystem::path& home, const std::string& name);

// The feature release, with or without that file. 0 if it is not known.
int feature_release_of(const std::filesystem::path& home);

}  // namespace vm
