#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "jdk/management/tools.hpp"
#include "service/attach/owned_path.hpp"

namespace vm {

// This process's performance counters, in version 2.0 of the format that sun.jvmstat.perfdata reads.
class CounterMemory {
 public:
  CounterMemory();

  // Returns the value's place, or nothing if the memory is full.
  std::span<uint8_t> add(const Counter& counter);
  // A long text is cut short.
  void add_text(std::string_view name, std::string_view text);

  // Moves the counters to a file, if it can. No place that add() has returned may be in use.
  void share(std::string_view temporary_folder);
  void remove_file() { path_.remove(); }

  std::span<uint8_t> bytes() const { return bytes_; }

 private:
  std::mutex mutex_;
  std::vector<uint8_t> unshared_;
  std::span<uint8_t> bytes_;
  OwnedPath path_;
};

}  // namespace vm
