#pragma once

#include <string>
#include <string_view>

namespace vm {

// The whole of a file that the user named. Throws CommandError, whose message ends with `way_out`.
std::string read_users_file(const std::string& path, std::string_view way_out);
// The same check without the reading.
void require_users_file(const std::string& path, std::string_view way_out);

// Replaces each entry `dir/*` of a class path with the jars in that folder.
std::string expand_class_path(std::string_view class_path);

}  // namespace vm
