#include "files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "../commands.hpp"
#include "base/format.hpp"
#include "base/text/printable.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

// `folder` is empty or ends with a slash.
std::vector<std::string> jars_in(const std::string& folder) {
  std::vector<std::string> jars;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    const std::string name = file.path().filename();
    if (name.ends_with(".jar") || name.ends_with(".JAR")) jars.push_back(folder + name);
  }
  std::sort(jars.begin(), jars.end());
  return jars;
}

}  // namespace

void require_users_file(const std::string& path, std::string_view way_out) {
  std::error_code error;
  const int cause = fs::is_directory(path, error) ? EISDIR : access(path.c_str(), R_OK) != 0 ? errno : 0;
  if (cause != 0) throw CommandError(format("cannot read {}: {}.\n    {}.", printable(path), strerror(cause), way_out));
}

std::string read_users_file(const std::string& path, std::string_view way_out) {
  require_users_file(path, way_out);
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

std::string expand_class_path(std::string_view class_path) {
  std::string expanded;
  for (size_t start = 0; start <= class_path.size();) {
    const size_t end = std::min(class_path.find(':', start), class_path.size());
    const std::string entry(class_path.substr(start, end - start));
    std::vector<std::string> entries;
    if (entry == "*" || entry.ends_with("/*")) entries = jars_in(entry.substr(0, entry.size() - 1));
    if (entries.empty()) entries.push_back(entry);
    for (const std::string& one : entries) expanded += one + ':';
    start = end + 1;
  }
  expanded.pop_back();
  return expanded;
}

}  // namespace vm
