#include "base/cache/cache_folder.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <vector>

namespace vm {
namespace {

// The XDG specification has a relative path ignored.
std::string absolute_variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr && value[0] == '/' ? value : "";
}

std::string home_folder() {
  if (std::string home = absolute_variable("HOME"); !home.empty()) return home;
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> strings{};
  getpwuid_r(geteuid(), &entry, strings.data(), strings.size(), &found);
  return found != nullptr && found->pw_dir[0] == '/' ? found->pw_dir : "";
}

OpenFile only_if_private(OpenFile file, mode_t type) {
  struct stat status {};
  const bool is_private = fstat(file.descriptor(), &status) == 0 && (status.st_mode & S_IFMT) == type &&
                          status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  return is_private ? std::move(file) : OpenFile();
}

// O_NONBLOCK keeps a named pipe from holding up the start.
OpenFile open_in(const OpenFile& folder, const std::string& name, int flags) {
  flags |= O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  return only_if_private(OpenFile(openat(folder.descriptor(), name.c_str(), flags, S_IRUSR | S_IWUSR)), S_IFREG);
}

// Under sudo, $HOME may be another user's, who could not delete what root made there. A shared folder such as /tmp
// will do, since all may write in it.
void create_if_welcome(const std::filesystem::path& folder) {
  struct stat parent {};
  if (stat(folder.parent_path().c_str(), &parent) != 0) return;
  if (parent.st_uid == geteuid() || (parent.st_mode & S_IWOTH) != 0) mkdir(folder.c_str(), S_IRWXU);
}

CacheFolder own_folder_in(const char* variable, const char* usual) {
  std::string parent = absolute_variable(variable);
  if (const std::string home = parent.empty() ? home_folder() : ""; !home.empty()) parent = home + usual;
  if (parent.empty()) return CacheFolder("");
  while (parent.ends_with('/')) parent.pop_back();
  return CacheFolder(parent + "/codelet-vm");
}

}  // namespace

CacheFolder CacheFolder::of_user() { return own_folder_in("XDG_CACHE_HOME", "/.cache"); }

CacheFolder CacheFolder::of_users_state() { return own_folder_in("XDG_STATE_HOME", "/.local/state"); }

bool CacheFolder::prepare() const {
  if (open_folder()) return true;
  const std::filesystem::path parent = std::filesystem::path(path_).parent_path();
  if (parent.parent_path().filename() == ".local") create_if_welcome(parent.parent_path());
  create_if_welcome(parent);
  create_if_welcome(path_);
  return static_cast<bool>(open_folder());
}

OpenFile CacheFolder::open_folder() const {
  return only_if_private(OpenFile(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)), S_IFDIR);
}

OpenFile CacheFolder::open_to_read(const std::string& name) const { return open_in(open_folder(), name, O_RDONLY); }

OpenFile CacheFolder::open_to_write(const std::string& name) const {
  return prepare() ? open_in(open_folder(), name, O_RDWR | O_CREAT) : OpenFile();
}

void CacheFolder::trim(uint64_t most_bytes, const std::string& kept) const {
  struct Cache {
    time_t last_use;
    uint64_t size;
    std::string path;
  };
  std::vector<Cache> others;
  uint64_t total = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator file(path_, error), end; file != end; file.increment(error)) {
    struct stat status {};
    if (file->path().extension() != extension || lstat(file->path().c_str(), &status) != 0) continue;
    total += status.st_size;
    if (file->path().filename() == kept) continue;
    others.push_back({std::max(status.st_atime, status.st_mtime), static_cast<uint64_t>(status.st_size), file->path()});
  }
  std::ranges::sort(others, {}, &Cache::last_use);
  for (const Cache& cache : others) {
    if (total > most_bytes && unlink(cache.path.c_str()) == 0) total -= cache.size;
  }
}

}  // namespace vm
