#pragma once

#include <string>

#include "base/os/open_file.hpp"

namespace vm::replay {

// The name under which a run is recorded. A file that had it before is set aside until it is known which to keep.
class RecordingFile {
 public:
  explicit RecordingFile(const std::string& name);

  // Only its owner may read it. Throws std::runtime_error with a message for the user.
  OpenFile create();
  // Only the first of these two counts.
  void keep();
  void discard();

  const std::string& name() const { return name_; }

 private:
  [[noreturn]] void refuse(const std::string& cause, const char* way_out) const;

  const std::string name_;
  const std::string path_;  // Absolute, and past any link.
  std::string earlier_;
  bool is_undecided_ = false;
};

}  // namespace vm::replay
