#pragma once

#include <cstdint>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vm {

// A jar, read through a JDK's libzip, which needs libjvm.so to be loaded. Not for two threads at once.
// As a class loader does, it ignores checksums, and takes an entry "A.class/" that has content for "A.class".
class JarFile {
 public:
  JarFile(const std::string& jdk, const std::string& path);  // Throws std::runtime_error with a message for the user.
  JarFile(const JarFile&) = delete;
  JarFile& operator=(const JarFile&) = delete;
  ~JarFile();

  std::vector<std::string> entry_names() const;
  std::optional<std::vector<uint8_t>> read(const std::string& name) const;  // Empty if absent or damaged.

 private:
  struct Library;

  std::unique_ptr<Library> library_;
  mutable std::ifstream file_;
  void* jar_;
};

}  // namespace vm
