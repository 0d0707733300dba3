#pragma once

#include <set>
#include <string>
#include <vector>

#include "debug/dap/conventions.hpp"
#include "debug/places/sources.hpp"

namespace vm::debugger::dap {

// Between the VM's source lines and the protocol's Source. A file in an archive gets a number, by which the editor
// asks for its text.
class SourceTable {
 public:
  SourceTable(Sources& sources, const Conventions& conventions) : sources_(sources), conventions_(conventions) {}

  // With `source`, `line` and `column`, or empty if the file is not found.
  Json place_of(const SourceLine& line, bool is_from_jdk);
  // The file that the editor means. It is remembered, so that a stop in it is shown though no source path has it.
  std::string path_of(const Arguments& source);
  // Answers `source`.
  Json content(const Arguments& arguments) const;

 private:
  struct Archived {
    SourceLine line;
    SourceText text;
  };

  Json source_of(const SourceLine& line, bool is_from_jdk);
  const Archived& archived(uint32_t reference) const;

  Sources& sources_;
  const Conventions& conventions_;
  std::vector<Archived> archived_;
  std::set<std::string> editors_paths_;
};

}  // namespace vm::debugger::dap
