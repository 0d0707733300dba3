#pragma once

#include <string>

#include "debug/dap/request.hpp"

// What the editor and the adapter agree on in `initialize`.
namespace vm::debugger::dap {

struct Conventions {
  // Throws BadCommand.
  static Conventions of(const Arguments& initialize);

  int64_t line_for_client(int64_t line) const { return line - 1 + first_line; }
  int64_t line_from_client(int64_t line) const { return line + 1 - first_line; }
  std::string path_for_client(const std::string& path) const;
  std::string path_from_client(const std::string& given) const;

  int first_line = 1;
  int first_column = 1;
  bool uses_uris = false;
};

Json capabilities();

}  // namespace vm::debugger::dap
