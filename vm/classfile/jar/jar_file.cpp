#include "classfile/jar/jar_file.hpp"

#include <dlfcn.h>

#include <array>
#include <stdexcept>

#include "base/format.hpp"
#include "base/jdk_files/jdk_library.hpp"

namespace vm {
namespace {

// Fills `bytes` with what follows the local header at `position`.
bool read_entry_data(std::ifstream& in, int64_t position, char* bytes, int64_t size) {
  std::array<uint8_t, 30> header{};
  in.clear();
  in.seekg(position).read(reinterpret_cast<char*>(header.data()), header.size());
  const int name_length = header[26] | header[27] << 8;
  const int extra_length = header[28] | header[29] << 8;
  return in.ignore(name_length + extra_length).read(bytes, size).good();
}

}  // namespace

struct JarFile::Library {
  struct Entry {
    const char* name;
    int64_t time;
    int64_t size;
    int64_t compressed_size;  // 0 if it is stored as it is.
    uint32_t crc;
    const char* comment;
    const char* extra;
    int64_t negated_header_position;
  };

  explicit Library(const std::string& jdk) : handle(open_jdk_library(jdk, "libzip.so")) {
    bind(open, "ZIP_Open");
    bind(close, "ZIP_Close");
    bind(entry_at, "ZIP_GetNextEntry");
    bind(find_entry, "ZIP_FindEntry");
    bind(inflate, "ZIP_InflateFully");
  }

  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  // It brings its JDK's libjava with it, and the VM may yet boot on another's.
  ~Library() { dlclose(handle); }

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
  uint8_t (*inflate)(void* in, int64_t in_size, void* out, int64_t out_size, char** error);
};

JarFile::JarFile(const std::string& jdk, const std::string& path)
    : library_(std::make_unique<Library>(jdk)), file_(path, std::ios::binary) {
  char* error = nullptr;
  jar_ = library_->open(path.c_str(), &error);
  if (jar_ == nullptr) {
    throw std::runtime_error(
        vm::format("{} is neither a class file nor a readable jar{}{}", path, error ? ": " : "", error ? error : ""));
  }
}

JarFile::~JarFile() { library_->close(jar_); }

// libzip exports no way to free an entry, so listing and reading leak its small records.
std::vector<std::string> JarFile::entry_names() const {
  std::vector<std::string> names;
  while (const Library::Entry* entry = library_->entry_at(jar_, static_cast<int32_t>(names.size()))) {
    std::string& name = names.emplace_back(entry->name);
    if (name.ends_with('/') && entry->size != 0) name.pop_back();
  }
  return names;
}

// libzip's ZIP_ReadEntry never returns from damaged data, so the data is read here.
std::optional<std::vector<uint8_t>> JarFile::read(const std::string& name) const {
  int32_t size = 0;
  int32_t name_length = 0;
  Library::Entry* entry = library_->find_entry(jar_, name.c_str(), &size, &name_length);
  if (entry == nullptr) entry = library_->find_entry(jar_, (name + '/').c_str(), &size, &name_length);
  if (entry == nullptr || entry->size != size || size < 0) return std::nullopt;
  if (entry->compressed_size < 0 || entry->compressed_size > INT32_MAX) return std::nullopt;
  const int64_t position = -entry->negated_header_position;
  std::vector<uint8_t> bytes(size);
  if (size == 0) return bytes;
  if (entry->compressed_size == 0) {
    if (!read_entry_data(file_, position, reinterpret_cast<char*>(bytes.data()), size)) return std::nullopt;
    return bytes;
  }
  // The inflater wants zlib's header, and then misses its trailer, so it always reports a failure.
  constexpr std::string_view zlib_header = "\x78\x9c";
  std::string packed = std::string(zlib_header).append(entry->compressed_size, '\0');
  if (!read_entry_data(file_, position, &packed[zlib_header.size()], entry->compressed_size)) return std::nullopt;
  // The data is whole if it overwrites a mark in the last byte. The second mark is for data that ends in the first.
  for (const uint8_t mark : {0xa5, 0x5a}) {
    bytes.back() = mark;
    char* error = nullptr;
    library_->inflate(packed.data(), static_cast<int64_t>(packed.size()), bytes.data(), size, &error);
    if (bytes.back() != mark) return bytes;
  }
  return std::nullopt;
}

}  // namespace vm
