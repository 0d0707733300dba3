#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/settings/options.hpp"
#include "classfile/source_map.hpp"

namespace vm::debugger {

struct SourceText {
  std::string path;                // Absolute. In an archive, that one's path, a slash, and the entry's name.
  bool is_in_archive = false;      // So an editor cannot open it itself.
  std::vector<std::string> lines;  // In UTF-8, and not escaped.
};

// Finds source files: on the source path, near the classes, and in the JDK's src.zip.
class Sources {
 public:
  // The options are the run's, and outlive it.
  explicit Sources(const Options& run);
  ~Sources();

  // A folder or an archive, which is searched first. Throws BadCommand if it is neither.
  void add_root(const std::string& path);
  // Those that were added, and those of --source-path.
  std::vector<std::string> roots() const;
  // Why entries of --source-path cannot be searched, escaped already.
  const std::vector<std::string>& faults() const;
  // Null if it is not found. Only the line's file counts.
  const SourceText* find(const SourceLine& line, bool is_from_jdk);

 private:
  class Finder;
  std::unique_ptr<Finder> finder_;
};

}  // namespace vm::debugger
