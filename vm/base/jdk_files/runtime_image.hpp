#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vm {

// A JDK's lib/modules, read through that JDK's libjimage. Names have slashes. Any thread may read.
class RuntimeImage {
 public:
  // libjvm.so must be loaded, since libjimage names it. Throws std::runtime_error with a message for the user.
  explicit RuntimeImage(const std::string& jdk) : RuntimeImage(jdk, jdk) {}
  // The library shares the VM's mapping of the image only if that was opened by its path under java.home.
  RuntimeImage(const std::string& jdk, const std::string& java_home);
  RuntimeImage(const RuntimeImage&) = delete;
  RuntimeImage& operator=(const RuntimeImage&) = delete;
  ~RuntimeImage();

  // Null for a package that no module has.
  const char* module_of_package(const char* package) const;
  std::optional<std::vector<uint8_t>> read_class(const char* module, std::string_view class_name) const;
  // From whichever module has the class's package.
  std::optional<std::vector<uint8_t>> read_class(std::string_view class_name) const;
  // Leaves out each module-info.
  void for_each_class(const std::function<void(const char* module, const std::string& class_name)>& visit) const;

 private:
  struct Library;

  std::unique_ptr<Library> library_;
  void* image_;
};

}  // namespace vm
