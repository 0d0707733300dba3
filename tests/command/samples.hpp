#pragma once

#include <string>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace vm::test {

// The folder that holds a/b/Main.class and a/b/Sibling.class.
inline std::string sample_root() { return in_build("tests/command"); }
inline std::string sample_main() { return sample_root() + "/a/b/Main.class"; }

inline void copy_samples(const Scratch& scratch, const std::string& root) {
  scratch.write(root + "/a/b/Main.class", read_file(sample_main()));
  scratch.write(root + "/a/b/Sibling.class", read_file(sample_root() + "/a/b/Sibling.class"));
}

inline Outcome make_jar(const std::string& path, const Command& options = {}) {
  return run(Command{jdk_tool("jar"), "--create", "--file", path} + options + Command{"-C", sample_root(), "a"});
}

}  // namespace vm::test
