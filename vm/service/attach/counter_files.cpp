#include "service/attach/counter_files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "base/format.hpp"
#include "base/os/open_file.hpp"
#include "service/attach/attach_socket.hpp"
#include "service/attach/processes.hpp"

namespace vm {
namespace {

constexpr std::string_view counter_folder_prefix = "hsperfdata_";
// It follows no link, and does not wait for a named pipe's writer.
constexpr int wary_open = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;

// "" for a user who has no name, as in many containers.
std::string name_of_user(uid_t user) {
  std::array<char, 4096> storage;
  passwd entry{};
  passwd* found = nullptr;
  getpwuid_r(user, &entry, storage.data(), storage.size(), &found);
  return found != nullptr ? found->pw_name : "";
}

OpenFile open_folder(int parent, const std::string& name) {
  return OpenFile(openat(parent, name.c_str(), O_RDONLY | O_DIRECTORY | wary_open));
}

// Nothing if it is not open, or if others than its owner can change it.
std::optional<uid_t> sole_writer_of(const OpenFile& folder) {
  struct stat facts {};
  if (!folder || fstat(folder.descriptor(), &facts) != 0 || (facts.st_mode & (S_IWGRP | S_IWOTH)) != 0) return {};
  return facts.st_uid;
}

std::vector<std::string> names_in(const OpenFile& folder) {
  std::vector<std::string> names;
  alignas(dirent64) std::array<char, 8192> entries;
  for (ssize_t size = 0; (size = getdents64(folder.descriptor(), entries.data(), entries.size())) > 0;) {
    for (const char* next = entries.data(); next < entries.data() + size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(next);
      names.emplace_back(static_cast<const char*>(entry->d_name));
      next += entry->d_reclen;
    }
  }
  return names;
}

// Containers may share /tmp, and then an id proves nothing. So a VM also holds a lock on its file while it lives.
bool remove_unless_locked(const OpenFile& folder, const std::string& name) {
  const OpenFile file(openat(folder.descriptor(), name.c_str(), O_RDONLY | wary_open));
  const bool is_locked = file && flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  return !is_locked && unlinkat(folder.descriptor(), name.c_str(), 0) == 0;
}

void remove_stale_files(std::string_view temporary_folder, const OpenFile& folder, pid_t self) {
  for (const std::string& name : names_in(folder)) {
    pid_t process = 0;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data(), end, process).ptr != end || process <= 0) continue;
    const bool is_dead = process == self || (kill(process, 0) != 0 && errno == ESRCH);
    if (is_dead && remove_unless_locked(folder, name) && process != self) {
      remove_stale_socket(attach_socket_path(process, temporary_folder));
    }
  }
}

std::span<uint8_t> map_open_file(const OpenFile& file, size_t size, int sharing) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, sharing, file.descriptor(), 0);
  return start != MAP_FAILED ? std::span(static_cast<uint8_t*>(start), size) : std::span<uint8_t>();
}

// The mapping is private, so a careless write harms nobody. On Linux it still shows what the owner writes later.
std::span<uint8_t> map_newest_file(const std::string& temporary_folder, pid_t id) {
  const OpenFile parent(open(temporary_folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  OpenFile newest;
  struct stat newest_facts {};
  for (const std::string& name : names_in(parent)) {
    if (!name.starts_with(counter_folder_prefix)) continue;
    const OpenFile folder = open_folder(parent.descriptor(), name);
    const std::optional<uid_t> writer = sole_writer_of(folder);
    if (!writer || (geteuid() != 0 && writer != geteuid())) continue;
    OpenFile file(openat(folder.descriptor(), std::to_string(id).c_str(), O_RDONLY | wary_open));
    struct stat facts {};
    if (!file || fstat(file.descriptor(), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_nlink != 1) continue;
    if (facts.st_size > INT32_MAX || facts.st_ctime < newest_facts.st_ctime) continue;
    newest = std::move(file);
    newest_facts = facts;
  }
  return map_open_file(newest, newest_facts.st_size, MAP_PRIVATE);
}

}  // namespace

std::span<uint8_t> create_counter_file(std::string_view temporary_folder, std::span<const uint8_t> bytes,
                                       OwnedPath& path) {
  const uid_t user = geteuid();
  const std::string user_name = name_of_user(user);
  if (user_name.empty()) return {};
  const std::string folder_path = format("{}/{}{}", temporary_folder, counter_folder_prefix, user_name);
  OpenFile folder = open_folder(AT_FDCWD, folder_path);
  if (!folder && errno == ENOENT) {
    mkdir(folder_path.c_str(), 0755);
    folder = open_folder(AT_FDCWD, folder_path);
  }
  if (sole_writer_of(folder) != user) return {};

  const pid_t self = getpid();
  remove_stale_files(temporary_folder, folder, self);
  const std::string name = std::to_string(self);
  const OpenFile file(openat(folder.descriptor(), name.c_str(), O_RDWR | O_CREAT | O_EXCL | wary_open, 0600));
  if (!file) return {};
  // The lock lasts as long as the mapping. Somebody who has it already is about to remove the file.
  if (flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return {};
  path.claim(format("{}/{}", folder_path, name));
  // Each block is written now, so that a full disk is an error here, and not a fault later.
  const std::span<uint8_t> memory =
      file.write_at(0, bytes) ? map_open_file(file, bytes.size(), MAP_SHARED) : std::span<uint8_t>();
  if (memory.empty()) path.remove();
  return memory;
}

std::span<uint8_t> map_counter_file(std::string_view temporary_folder, pid_t process) {
  const std::span<uint8_t> memory =
      map_newest_file(format("/proc/{}/root{}", process, temporary_folder), own_id_of(process));
  const bool is_alive = process > 0 && (kill(process, 0) == 0 || errno == EPERM);
  return memory.empty() && is_alive ? map_newest_file(std::string(temporary_folder), process) : memory;
}

}  // namespace vm
