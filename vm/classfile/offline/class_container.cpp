#include "classfile/offline/class_container.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "base/format.hpp"
#include "classfile/offline/manifest.hpp"

namespace vm {

namespace fs = std::filesystem;

ClassContainer::ClassContainer(const std::string& jdk, const std::string& path) : root_(path) {
  std::error_code error;
  const fs::file_status status = fs::status(root_, error);
  if (error) throw std::runtime_error(vm::format("cannot read {}: {}", path, error.message()));
  if (fs::is_directory(status)) return;
  if (!fs::is_regular_file(status)) throw std::runtime_error(path + " is not a class file, a folder or a jar");
  if (path.ends_with(".class")) {
    only_entry_ = root_.filename();
    root_ = root_.parent_path();
  } else {
    jar_ = std::make_unique<JarFile>(jdk, path);
  }
}

std::vector<std::string> ClassContainer::entries() const {
  if (is_single_file()) return {only_entry_};
  std::vector<std::string> names;
  if (jar_) {
    names = jar_->entry_names();
  } else {
    for (const fs::directory_entry& each : fs::recursive_directory_iterator(root_)) {
      if (each.is_regular_file()) names.push_back(each.path().lexically_relative(root_));
    }
  }
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".class"); });
  std::sort(names.begin(), names.end());
  return names;
}

std::optional<std::vector<uint8_t>> ClassContainer::read(const std::string& entry) const {
  if (jar_) return jar_->read(entry);
  std::error_code error;
  const uintmax_t size = fs::file_size(root_ / entry, error);
  if (error) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  std::ifstream in(root_ / entry, std::ios::binary);
  if (!in.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) return std::nullopt;
  return bytes;
}

std::string ClassContainer::location(const std::string& entry) const {
  return jar_ ? vm::format("{}!/{}", root_.string(), entry) : (root_ / entry).string();
}

std::vector<fs::path> ClassContainer::manifest_dependencies() const {
  const auto manifest = jar_ ? jar_->read("META-INF/MANIFEST.MF") : std::nullopt;
  if (!manifest) return {};
  std::error_code error;
  const fs::path folder = fs::canonical(root_, error).parent_path();
  std::vector<fs::path> paths;
  for (const std::string& path : manifest_class_path(std::string(manifest->begin(), manifest->end()))) {
    paths.push_back((folder / path).lexically_normal());
  }
  return paths;
}

}  // namespace vm
