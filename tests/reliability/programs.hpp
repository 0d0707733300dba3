#pragma once

#include "support/process.hpp"

namespace vm::test {

// The options that find this folder's Java programs.
inline Command reliability_classes() { return {"-cp", in_build("tests/reliability:") + asm_jar}; }

// Runs a command under the shell's `ulimit`, with an option and its value for each limit.
inline Command limited(const std::vector<std::string>& limits) {
  std::string script;
  for (const std::string& limit : limits) script += "ulimit " + limit + " && ";
  return {"sh", "-c", script + "exec \"$@\"", "sh"};
}

}  // namespace vm::test
