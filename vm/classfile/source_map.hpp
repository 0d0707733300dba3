#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classfile/class_file.hpp"

namespace vm {

struct SourceLine {
  bool operator==(const SourceLine&) const = default;

  std::string file;  // Without a folder. Empty if it is not known.
  std::string path;  // From the root of the sources.
  int line = -1;
};

// Where a class's code comes from. If the class has a SourceDebugExtension (JSR 45), as those of Kotlin and JSP do,
// its lines go through that one's default stratum. What makes no sense there is passed over. Texts are UTF-8.
class SourceMap {
 public:
  explicit SourceMap(const ClassFile& file);
  // `own` is the file that the class names, and `smap` the attribute's text.
  SourceMap(SourceLine own, std::string_view smap);

  // For a line as the LineNumberTable has it, or -1.
  SourceLine translate(int line) const;
  // The same in the class's own file, which for JSP is the generated one.
  SourceLine untranslated(int line) const { return {own_.file, own_.path, line}; }

 private:
  struct File {
    int64_t id;
    std::string name;
    std::string path;
  };
  // `count` lines of a file, each of which became `increment` lines of the class.
  struct Lines {
    int64_t input;
    int64_t file_id;
    int64_t count;
    int64_t output;
    int64_t increment;
  };

  void read_lines(std::string_view text);

  SourceLine own_;
  std::vector<File> files_;
  std::vector<Lines> lines_;
};

// The bcis at which the LineNumberTable begins a line, ascending. Each is that of an instruction.
std::vector<uint32_t> line_starts(const ConstantPool& pool, const Code& code);

}  // namespace vm
