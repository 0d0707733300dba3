#include "loader/class_path.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <filesystem>
#include <memory>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/immortal.hpp"
#include "base/options.hpp"

namespace vm {
namespace {

using Contents = std::optional<std::vector<uint8_t>>;

struct ZipLibrary {
  ZipLibrary() {
    void* library = dlopen((options().jdk + "/lib/libzip.so").c_str(), RTLD_NOW);
    if (library == nullptr) fatal(format("cannot load the JDK's jar reader: {}", dlerror()));
    open = reinterpret_cast<decltype(open)>(dlsym(library, "ZIP_Open"));
    find_entry = reinterpret_cast<decltype(find_entry)>(dlsym(library, "ZIP_FindEntry"));
    read_entry = reinterpret_cast<decltype(read_entry)>(dlsym(library, "ZIP_ReadEntry"));
    guarantee(open != nullptr && find_entry != nullptr && read_entry != nullptr, "the JDK's libzip.so lacks functions");
  }

  void* (*open)(const char* path, char** error);
  void* (*find_entry)(void* jar, const char* name, int32_t* size, int32_t* name_length);
  // Frees the entry, after copying out its name.
  uint8_t (*read_entry)(void* jar, void* entry, uint8_t* bytes, char* name);
};

Contents read_from_jar(void* jar, const std::string& name) {
  const auto& zip = immortal<ZipLibrary>();
  int32_t size = 0;
  int32_t name_length = 0;
  void* entry = zip.find_entry(jar, name.c_str(), &size, &name_length);
  if (entry == nullptr || size < 0) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  std::string entry_name(name_length + 1, '\0');
  if (zip.read_entry(jar, entry, bytes.data(), entry_name.data()) == 0) return std::nullopt;
  return bytes;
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

std::optional<FoundClass> ClassPath::find(std::string_view class_name) {
  const std::string name = format("{}.class", class_name);
  for (Entry& entry : entries_) {
    if (std::error_code error; entry.jar == nullptr && std::filesystem::is_regular_file(entry.path, error)) {
      char* message = nullptr;
      entry.jar = immortal<ZipLibrary>().open(entry.path.c_str(), &message);
    }
    Contents bytes = entry.jar != nullptr ? read_from_jar(entry.jar, name) : read_file(entry.path + "/" + name);
    if (bytes) return FoundClass{std::move(*bytes), entry.path};
  }
  return std::nullopt;
}

}  // namespace vm
