#include "loader/class_path.hpp"

#include <cstdio>
#include <filesystem>
#include <memory>
#include <stdexcept>

#include "base/format.hpp"
#include "base/settings/options.hpp"

namespace vm {
namespace {

using Contents = std::optional<std::vector<uint8_t>>;

std::unique_ptr<JarFile> open_jar(const std::string& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return nullptr;
  try {
    return std::make_unique<JarFile>(options().jdk, path);
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

Contents read_file(const std::string& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
  return bytes;
}

}  // namespace

void ClassPath::append(std::string_view paths) {
  while (!paths.empty()) {
    const std::string_view path = paths.substr(0, paths.find(':'));
    if (!path.empty()) entries_.push_back({std::string(path)});
    paths.remove_prefix(std::min(paths.size(), path.size() + 1));
  }
}

void ClassPath::append_now(const std::string& jar) { entries_.push_back({jar, open_jar(jar)}); }

std::optional<FoundClass> ClassPath::find(std::string_view class_name) {
  const std::string name = format("{}.class", class_name);
  for (Entry& entry : entries_) {
    if (!entry.jar) entry.jar = open_jar(entry.path);
    Contents bytes = entry.jar ? entry.jar->read(name) : read_file(entry.path + "/" + name);
    if (bytes) return FoundClass{std::move(*bytes), entry.path};
  }
  return std::nullopt;
}

}  // namespace vm
