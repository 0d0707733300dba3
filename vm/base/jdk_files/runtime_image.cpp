#include "base/jdk_files/runtime_image.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

#include "base/format.hpp"
#include "base/jdk_files/jdk_library.hpp"
#include "base/memory/memory.hpp"
#include "base/os/process_limits.hpp"

namespace vm {
namespace {

// libjimage maps the whole file, and does not notice if that fails.
void require_room_to_map(const std::string& path) {
  if (address_space_limit() == unlimited) return;
  std::error_code error;
  const size_t size = std::filesystem::file_size(path, error);
  try {
    const Mapping trial(error ? megabyte : size + megabyte, Usage::committed);
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(format("there is no address space for {}.\n    Lower -Xmx, or raise `ulimit -v`.", path));
  }
}

}  // namespace

struct RuntimeImage::Library {
  using Visitor = bool (*)(void* image, const char* module, const char* version, const char* package, const char* name,
                           const char* extension, void* argument);

  explicit Library(const std::string& jdk) : handle(open_jdk_library(jdk, "libjimage.so")) {
    bind(open, "JIMAGE_Open");
    bind(close, "JIMAGE_Close");
    bind(package_to_module, "JIMAGE_PackageToModule");
    bind(find_resource, "JIMAGE_FindResource");
    bind(get_resource, "JIMAGE_GetResource");
    bind(iterate, "JIMAGE_ResourceIterator");
  }

  template <typename Function>
  void bind(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(handle, name));
    if (function == nullptr) throw std::runtime_error(format("the JDK's libjimage.so has no function {}", name));
  }

  void* handle;
  void* (*open)(const char* path, int32_t* error);
  void (*close)(void* image);
  const char* (*package_to_module)(void* image, const char* package);
  int64_t (*find_resource)(void* image, const char* module, const char* version, const char* name, int64_t* size);
  int64_t (*get_resource)(void* image, int64_t location, uint8_t* buffer, int64_t size);
  void (*iterate)(void* image, Visitor visit, void* argument);
};

RuntimeImage::RuntimeImage(const std::string& jdk, const std::string& java_home)
    : library_(std::make_unique<Library>(jdk)) {
  const std::string path = java_home + "/lib/modules";
  require_room_to_map(path);
  int32_t error = 0;
  image_ = library_->open(path.c_str(), &error);
  if (image_ == nullptr) {
    throw std::runtime_error(format("{} is missing or damaged. Reinstall that JDK, or pass --jdk with another.", path));
  }
}

RuntimeImage::~RuntimeImage() { library_->close(image_); }

const char* RuntimeImage::module_of_package(const char* package) const {
  const char* module = library_->package_to_module(image_, package);
  return module != nullptr && module[0] != '\0' ? module : nullptr;
}

std::optional<std::vector<uint8_t>> RuntimeImage::read_class(const char* module, std::string_view class_name) const {
  const std::string resource = std::string(class_name) + ".class";
  int64_t size = 0;
  const int64_t location = library_->find_resource(image_, module, "", resource.c_str(), &size);
  if (location == 0) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  library_->get_resource(image_, location, bytes.data(), size);
  return bytes;
}

std::optional<std::vector<uint8_t>> RuntimeImage::read_class(std::string_view class_name) const {
  // libjimage copies a package's name into a buffer of 4096 bytes without a check.
  constexpr size_t longest_package = 4000;
  const size_t slash = class_name.rfind('/');
  if (slash > longest_package) return std::nullopt;  // Also without a slash.
  const char* module = module_of_package(std::string(class_name.substr(0, slash)).c_str());
  return module != nullptr ? read_class(module, class_name) : std::nullopt;
}

void RuntimeImage::for_each_class(const std::function<void(const char*, const std::string&)>& visit) const {
  // Gathered first, so that an exception from `visit` does not unwind through the library.
  using Classes = std::vector<std::pair<const char*, std::string>>;
  Classes classes;
  const auto gather = [](void*, const char* module, const char*, const char* package, const char* name,
                         const char* extension, void* gathered) {
    if (std::string_view(extension) == "class" && package[0] != '\0') {
      static_cast<Classes*>(gathered)->emplace_back(module, format("{}/{}", package, name));
    }
    return true;
  };
  library_->iterate(image_, gather, &classes);
  for (const auto& [module, name] : classes) visit(module, name);
}

}  // namespace vm
