#pragma once

#include "releases/compiled.hpp"

// The programs in sinceNN/.
namespace vm::test {

inline Command with_features() {
  static const Scratch classes;
  if (std::filesystem::is_empty(classes.path())) {
    Command sources{in_source("tests/agents/java/JdiSession.java")};
    for (const auto& file : std::filesystem::recursive_directory_iterator(in_source("tests/releases"))) {
      const std::string folder = file.path().parent_path().filename();
      const bool is_old_enough = folder.starts_with("since") && folder <= "since" + tested_release();
      if (file.path().extension() == ".java" && is_old_enough) sources.push_back(file.path());
    }
    compile(sources, classes.path());
  }
  const std::string library = in_build("tests/releases/libnative_library.so");
  REQUIRE(std::filesystem::exists(library));
  return {"--enable-preview", "-Dlibrary=" + library, "-cp", classes.path()};
}

// Two VMs that fail alike prove nothing.
inline void check_feature(const Command& words, const Command& own_options = {}) {
  CHECK(check_like_hotspot(with_features() + words, own_options) == 0);
}

}  // namespace vm::test
