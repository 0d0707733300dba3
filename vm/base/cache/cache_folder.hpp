#pragma once

#include <cstdint>
#include <string>

#include "base/os/open_file.hpp"

namespace vm {

// Where one user's start-up caches are. It uses no folder or file that another user owns or may write.
class CacheFolder {
 public:
  // codelet-vm in $XDG_CACHE_HOME, or else in ~/.cache. The path is empty for a user who has neither.
  static CacheFolder of_user();
  // The same in $XDG_STATE_HOME or ~/.local/state, for what a running program relies on.
  static CacheFolder of_users_state();
  explicit CacheFolder(std::string path) : path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  // Creates the folder if need be. False if it cannot be used.
  bool prepare() const;

  // Each gives no file if it cannot. Only the second creates anything.
  OpenFile open_to_read(const std::string& name) const;
  OpenFile open_to_write(const std::string& name) const;

  // Deletes the caches that have been unused for longest, until the rest fit. `kept` stays.
  void trim(uint64_t most_bytes, const std::string& kept) const;

  static constexpr const char* extension = ".cache";

 private:
  OpenFile open_folder() const;

  std::string path_;
};

}  // namespace vm
