#pragma once

#include "base/build_facts.hpp"
#include "base/jdk_files/runtime_image.hpp"
#include "base/settings/options.hpp"
#include "base/settings/releases.hpp"

namespace vm::test {

// For the JDK of the build, without the search for JDKs, which is in a higher layer.
inline Options for_default_jdk() {
  Options options;
  options.jdk = default_jdk;
  constexpr size_t major_version_byte = 7;
  options.release =
      release_of_class_version(RuntimeImage(default_jdk).read_class("java/lang/Object").value().at(major_version_byte));
  return options;
}

}  // namespace vm::test
