#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "classfile/source_map.hpp"
#include "debug/places/name_pattern.hpp"
#include "debug/protocol/place.hpp"

namespace vm::debugger {

struct LineEntry {
  uint32_t bci;
  int line;
  std::string source_path;  // Empty if the class is named, and not its file.
};

// The FILE of FILE:LINE, or the CLASS of CLASS:LINE.
class LinePattern {
 public:
  explicit LinePattern(const Place& place);

  const NamePattern& names() const { return names_; }
  const std::string& path() const { return path_; }  // With slashes.
  const std::string& file() const { return file_; }

  // Whether the class was compiled from a file of that name, or its source map may name one.
  bool may_be_source_of(const ClassFile& file) const;
  // Each place where the method, whose code must be well formed, comes to another of the pattern's lines.
  std::vector<LineEntry> entries(const ClassFile& file, const MethodInfo& method) const;

 private:
  bool fits_source(const SourceLine& line) const;

  NamePattern names_;
  std::string path_;
  std::string file_;
  std::string source_path_;
};

}  // namespace vm::debugger
