#pragma once

#include <array>

namespace vm {

// The feature releases whose class libraries this VM boots. object/known_releases.hpp holds what differs among them.
inline constexpr std::array supported_releases{17, 21, 25};

// Java 17's class files are version 61.
constexpr int class_version_of(int release) { return release + 44; }
constexpr int release_of_class_version(int major) { return major - class_version_of(0); }

// The releases of which something is true. As a condition, whether the one in use is among them.
struct Releases {
  constexpr bool include(int release) const { return release >= first && release <= last; }
  explicit operator bool() const;

  int first = supported_releases.front();
  int last = supported_releases.back();
};

constexpr Releases since(int release) { return {.first = release}; }
constexpr Releases until(int release) { return {.last = release}; }
constexpr Releases only(int release) { return {release, release}; }

}  // namespace vm
