#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vm {

// The process's control group, of version 1 or 2. A limit is the lowest that it or a group above it has at the time.
class ControlGroup {
 public:
  // /proc and the mounts are looked for in `root`.
  explicit ControlGroup(const std::string& root = "");

  std::optional<size_t> memory_limit() const;
  // The share of processor time, rounded up to whole processors.
  std::optional<int64_t> processor_limit() const;

 private:
  // Each has a group's folder, then those above it.
  std::vector<std::string> unified_;
  std::vector<std::string> legacy_memory_;
  std::vector<std::string> legacy_processors_;
};

}  // namespace vm
