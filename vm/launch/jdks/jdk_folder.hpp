#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "launch/jdks/jdk_home.hpp"

// A JDK folder is shaped like a JDK: its files are links to a real one's, but its tools and its libjvm.so are this VM.
namespace vm {

// Where the folder's JDK should be. Nothing if it is no JDK folder.
std::optional<std::filesystem::path> jdk_behind(const std::filesystem::path& folder);
// The feature release that it was made for; 0 if it does not say.
int release_of_jdk_folder(const std::filesystem::path& folder);
// And not to another build or installation.
bool leads_to_this_vm(const std::filesystem::path& folder);
// The JDK folder through which this VM was loaded, by that folder's tools or by an embedder.
std::optional<std::filesystem::path> jdk_folder_of_this_vm();

// Makes one in a new or empty folder, or brings one up to date. Other processes may use it, or do the same, meanwhile.
// A file that the user has put in the place of one of its parts is kept, and its path returned. Throws
// std::runtime_error with a message for the user.
std::vector<std::string> make_jdk_folder(const std::filesystem::path& folder, const Jdk& jdk);

// Creates or replaces a link in one step. Throws std::filesystem::filesystem_error.
void put_link(const std::filesystem::path& link, const std::filesystem::path& target);

}  // namespace vm
