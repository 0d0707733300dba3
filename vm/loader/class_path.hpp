#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classfile/class_file.hpp"
#include "classfile/jar/jar_file.hpp"

namespace vm {

struct FoundClass {
  std::vector<uint8_t> bytes = {};
  std::string origin;
  bool is_from_image = false;
  std::unique_ptr<ClassFile> parsed = nullptr;  // In place of the bytes.
};

// Folders and jars that the boot loader searches.
class ClassPath {
 public:
  // `paths` are separated by colons. As with any class path, one that cannot be read holds no classes.
  void append(std::string_view paths);
  // One jar, which is opened at once, since its agent may delete it.
  void append_now(const std::string& jar);
  bool empty() const { return entries_.empty(); }
  // Not for two threads at once.
  std::optional<FoundClass> find(std::string_view class_name);

 private:
  struct Entry {
    std::string path;
    std::unique_ptr<JarFile> jar = nullptr;  // Opened on first use.
  };

  std::vector<Entry> entries_;
};

}  // namespace vm
