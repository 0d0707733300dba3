#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "classfile/jar/jar_file.hpp"
#include "debug/places/sources.hpp"

namespace vm::debugger {

// A folder or an archive of source files.
class SourceRoot {
 public:
  // Throws BadCommand if it is neither.
  SourceRoot(const std::string& jdk, const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  // The file is UTF-8, UTF-16 with a byte order mark, or else Latin-1.
  std::optional<SourceText> read(const std::string& entry) const;
  // At any depth.
  std::vector<std::string> entries_named(const std::string& file);

 private:
  std::optional<std::string> bytes_of(const std::string& entry) const;

  std::filesystem::path path_;
  std::unique_ptr<JarFile> archive_;
  std::optional<std::multimap<std::string, std::string>> entries_by_name_;
};

}  // namespace vm::debugger
