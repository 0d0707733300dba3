#include "classfile/offline/jar_file.hpp"

#include <dlfcn.h>

#include <stdexcept>

#include "base/format.hpp"

namespace vm {

struct JarFile::Library {
  struct Entry {
    const char* name;  // The rest is libzip's own.
  };

  // A process uses one JDK.
  static const Library& of(const std::string& jdk) {
    static const Library library(jdk + "/lib/libzip.so");
    return library;
  }

  explicit Library(const std::string& path) : handle(dlopen(path.c_str(), RTLD_LAZY)) {
    if (handle == nullptr) throw std::runtime_error(vm::format("cannot load the JDK's jar reader: {}", dlerror()));
    bind(open, "ZIP_Open");
    bind(close, "ZIP_Close");
    bind(entry_at, "ZIP_GetNextEntry");
    bind(find_entry, "ZIP_FindEntry");
    bind(read_entry, "ZIP_ReadEntry");
  }

  template <typename Function>
  void bind(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(handle, name));
    if (function == nullptr) throw std::runtime_error(vm::format("the JDK's libzip.so has no function {}", name));
  }

  void* handle;
  void* (*open)(const char* path, char** error);
  void (*close)(void* jar);
  Entry* (*entry_at)(void* jar, int32_t index);
  Entry* (*find_entry)(void* jar, const char* name, int32_t* size, int32_t* name_length);
  uint8_t (*read_entry)(void* jar, Entry* entry, uint8_t* bytes, char* name);  // Frees the entry.
};

JarFile::JarFile(const std::string& jdk, const std::string& path) : library_(Library::of(jdk)) {
  char* error = nullptr;
  jar_ = library_.open(path.c_str(), &error);
  if (jar_ == nullptr) {
    throw std::runtime_error(
        vm::format("{} is neither a class file nor a readable jar{}{}", path, error ? ": " : "", error ? error : ""));
  }
}

JarFile::~JarFile() { library_.close(jar_); }

// libzip exports no way to free an entry without reading it, so each listing leaks its small records.
std::vector<std::string> JarFile::entry_names() const {
  std::vector<std::string> names;
  while (const Library::Entry* entry = library_.entry_at(jar_, static_cast<int32_t>(names.size()))) {
    names.emplace_back(entry->name);
  }
  return names;
}

std::optional<std::vector<uint8_t>> JarFile::read(const std::string& name) const {
  int32_t size = 0;
  int32_t name_length = 0;
  Library::Entry* entry = library_.find_entry(jar_, name.c_str(), &size, &name_length);
  if (entry == nullptr || size < 0) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  std::string entry_name(name_length + 1, '\0');
  if (size > 0 && library_.read_entry(jar_, entry, bytes.data(), entry_name.data()) == 0) return std::nullopt;
  return bytes;
}

}  // namespace vm
