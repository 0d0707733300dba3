#pragma once

#include <cstdint>
#include <string>

#include "base/settings/options.hpp"
#include "replay/format/coding.hpp"

namespace vm::replay {

// One build of the class library, wherever it is installed.
struct JdkBuild {
  // 0 if its image cannot be read.
  static uint64_t fingerprint_of(const std::string& home);
  std::string name() const;  // Printable.

  std::string home;
  std::string version;
  std::string vendor;
  std::string machine;
  uint64_t fingerprint = 0;
};

// A recording's first event.
struct RunHeader {
  // Throws BadRecording.
  static RunHeader of(Decoder fields);
  Encoder encoded() const;

  // Gives a replay's options those of the recorded run that the VM itself acts on.
  void apply_to(Options& replay) const;

  std::string vm_version;
  JdkBuild jdk;
  uint64_t start_time = 0;  // In seconds of the epoch.
  uint64_t process = 0;
  std::string folder;
  std::string command;
  // Only the members that encoded() names count. None of them can make a replay load a library or write a file.
  Options options;
};

}  // namespace vm::replay
